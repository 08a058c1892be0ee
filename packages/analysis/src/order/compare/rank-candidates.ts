import { keysOf, type OrderEvidence } from "../evidence/evidence.ts";
import { type Pairs, type PairsAtDistance, pairsAlong } from "../evidence/pairs.ts";
import { emptyCounts, type Support, slotOf, supportOf } from "../evidence/segment-counts.ts";
import { bySimplicity, type Candidate } from "../search/candidates.ts";
import { type Comparison, compareWithRival, isRuledOut } from "./rivals.ts";

/** Where nothing fits, candidates can beat each other in a circle. */
const MAX_LEADERS = 5;

export interface ScoredCandidate {
  candidate: Candidate;
  keys: Float64Array;
  /** On the random pairs. */
  agreement: Support;
  /** The weight of those of them that it gets wrong. */
  exceptions: number;
}

export interface ComparedRival extends ScoredCandidate {
  comparison: Comparison;
}

export interface Ranking {
  leader: ScoredCandidate;
  /** The pairs along the leader. */
  distances: PairsAtDistance[];
  /** Closest first. */
  rivals: ComparedRival[];
}

/** Finds the simplest candidate that no other beats, and compares each of the others with it. */
export function rankCandidates(
  candidates: Candidate[],
  evidence: OrderEvidence,
  pairs: Pairs,
  effort: number,
): Ranking {
  const scored = candidates.map((candidate) => score(candidate, evidence, pairs));
  scored.sort((a, b) => a.exceptions - b.exceptions || bySimplicity(a.candidate, b.candidate));
  let leader = scored[0];
  for (let leaders = 1; ; leaders++) {
    const distances = pairsAlong(evidence, leader.keys, effort);
    const rivals = scored
      .filter(({ candidate }) => candidate !== leader.candidate)
      .map((rival) => ({ ...rival, comparison: compareWithRival(evidence, distances, rival.keys) }));
    const next = rivals.find(({ comparison }) => comparison.outcome === "wins") ?? equalToPrefer(leader, rivals);
    if (!next || leaders >= MAX_LEADERS) return { leader, distances, rivals };
    leader = next;
  }
}

/** The simplest rival that the pairs lean to or cannot tell from a less simple leader. */
function equalToPrefer(leader: ScoredCandidate, rivals: ComparedRival[]): ComparedRival | undefined {
  const preferable = rivals.filter(({ comparison, candidate }) => {
    if (isRuledOut(comparison)) return false;
    const lean = comparison.outcome === "open" ? comparison.segmentsFor - comparison.segmentsAgainst : 0;
    return (lean || bySimplicity(candidate, leader.candidate)) < 0;
  });
  return preferable.sort((a, b) => bySimplicity(a.candidate, b.candidate))[0];
}

function score(
  candidate: Candidate,
  evidence: OrderEvidence,
  { count, earlier, later, weight }: Pairs,
): ScoredCandidate {
  const { segment } = evidence;
  const keys = keysOf(evidence, candidate.key);
  const counts = emptyCounts(evidence.segmentCount);
  let exceptions = 0;
  for (let pair = 0; pair < count; pair++) {
    const holds = keys[earlier[pair]] < keys[later[pair]];
    counts[slotOf(segment[later[pair]], holds ? 1 : -1)]++;
    if (!holds) exceptions += weight[pair];
  }
  return { candidate, keys, agreement: supportOf(counts), exceptions };
}
