import { spreadSample, sumOf } from "../../numeric/index.ts";
import type { OrderEvidence, Sample } from "../evidence/evidence.ts";
import type { PairsAtDistance } from "../evidence/pairs.ts";
import { CLEAR_GRADE } from "../evidence/precedence.ts";

const MAX_PROBES = 1024;
/** The rest of the launch must have this many blocks out of place, at this many times the rate within the stretch. */
const MIN_MISPLACED = 12;
const MIN_CONTRAST = 4;

/** The rows `from` up to `to`: a stretch of consecutive starts. */
export interface Stretch {
  from: number;
  to: number;
}

/** Whether an order has exceptions enough for a change to show. Most launches have not, which spares them the search. */
export function hasClearExceptions(distances: PairsAtDistance[]): boolean {
  return sumOf(distances.map(({ exceptions }) => exceptions[CLEAR_GRADE])) >= MIN_MISPLACED;
}

/** The stretch over which an order holds far better than in the rest of the launch. Null where its exceptions are spread evenly. */
export function steadyStretch(
  evidence: OrderEvidence,
  keys: Float64Array,
  rowCount: number,
  sides: number[],
): Stretch | null {
  // The scattered sample of a large launch places a change best, but only the other shows a change in fine detail.
  for (const sample of evidence.samples.toReversed()) {
    const probes = spreadSample(sample.to - sample.from, MAX_PROBES)
      .map((member) => sample.from + member)
      .filter((block) => !evidence.precedence.bothInFirstWave(block, block));
    const misplaced = probes.map((block) => Number(isMisplaced(evidence, keys, sample, block, sides)));
    const { from, to } = quietestRun(misplaced);
    const inside = sumOf(misplaced.subarray(from, to));
    const outside = sumOf(misplaced) - inside;
    if (outside < MIN_MISPLACED || outside * (to - from) < MIN_CONTRAST * inside * (probes.length - to + from))
      continue;
    const rowOf = (probe: number): number => evidence.rows[probes[probe]];
    const stretch = { from: from === 0 ? 0 : rowOf(from), to: to === probes.length ? rowCount : rowOf(to - 1) };
    if (stretch.from < stretch.to) return stretch;
  }
  return null;
}

/**
 * Whether a block is clearly out of order with one that started up to a wave before it (-1), or after it (1). Asking for both
 * `sides` places a change best, since a block beside a change or a stall clashes on one only. But so does every block
 * where the launch merges two runs of the order, as grouped-8 does with grouped-4.
 */
function isMisplaced(
  { precedence, waves }: OrderEvidence,
  keys: Float64Array,
  { from, to, stride }: Sample,
  block: number,
  sides: number[],
): boolean {
  const reach = Math.max(4, waves.blocks / stride);
  const clashes = (direction: number): boolean => {
    for (let step = 1; step < 2 * reach; step *= 2) {
      const other = block + direction * step;
      if (other < from || other >= to) return direction > 0;
      if (precedence.of(block, other) * Math.sign(keys[other] - keys[block]) <= -CLEAR_GRADE) return true;
    }
    return false;
  };
  return sides.every(clashes);
}

/** The run whose sum falls furthest below what the mean would give (Kadane's algorithm). */
function quietestRun(flags: Uint32Array): Stretch {
  const mean = sumOf(flags) / flags.length;
  let best = { from: 0, to: 0, shortfall: 0 };
  let from = 0;
  let shortfall = 0;
  for (let i = 0; i < flags.length; i++) {
    shortfall += mean - flags[i];
    if (shortfall > best.shortfall) best = { from, to: i + 1, shortfall };
    if (shortfall <= 0) [from, shortfall] = [i + 1, 0];
  }
  return best;
}
