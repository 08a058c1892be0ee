import type { OrderEvidence } from "../evidence/evidence.ts";
import type { Pairs } from "../evidence/pairs.ts";
import { bySimplicity, type Candidate, weighExceptions } from "./candidates.ts";

/** Each round scores those that are left on more pairs. Most candidates are wrong on half of any few dozen. */
const ROUNDS = [
  { pairs: 16, keep: 64 },
  { pairs: 64, keep: 32 },
  { pairs: 200, keep: 20 },
  { pairs: 600, keep: 8 },
] as const;
/** A candidate with twice the exceptions of the best, and this weight more, is not scored further. */
const HOPELESS_MARGIN = 18;

/** The candidates with the fewest exceptions, and the closest of each family so that every family gets a comparison. */
export function shortlist(candidates: Candidate[], evidence: OrderEvidence, pairs: Pairs, effort: number): Candidate[] {
  const closestOfFamily = new Map<string, Candidate>();
  let left = candidates.map((candidate) => ({ candidate, exceptions: 0 }));
  let scored = 0;
  for (const round of ROUNDS) {
    const upTo = Math.min(effort * round.pairs, pairs.count);
    for (const each of left) {
      each.exceptions += weighExceptions(each.candidate.key, evidence, pairs, scored, upTo, Number.POSITIVE_INFINITY);
    }
    scored = upTo;
    left.sort((a, b) => a.exceptions - b.exceptions || bySimplicity(a.candidate, b.candidate));
    for (const { candidate } of left.toReversed()) closestOfFamily.set(candidate.family, candidate);
    const hopeless = 2 * left[0].exceptions + HOPELESS_MARGIN;
    left = left.slice(0, round.keep).filter(({ exceptions }) => exceptions <= hopeless);
  }
  return [...new Set([...left.map(({ candidate }) => candidate), ...closestOfFamily.values()])];
}
