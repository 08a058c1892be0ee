import { median, signTest } from "../../numeric/index.ts";
import type { OrderEvidence } from "../evidence/evidence.ts";
import type { PairsAtDistance } from "../evidence/pairs.ts";

/** A domain is shifted by its median lag, if under this share of its blocks lag the other way, and not by chance. */
const MAX_OTHER_SIDE = 0.05;
const P_VALUE = 1e-6;
/** A steady lag below this share of a wave's duration is real: slots that come free together are filled GPC by GPC. */
const MIN_SHIFT_WAVES = 1 / 64;
/** Nor is a lag anything unusual below this many times the mean gap between two starts. */
const MIN_SHIFT_STARTS = 3;

/**
 * The largest time by which the blocks of one clock domain steadily lead or lag their neighbours in an order, or 0.
 * One queue feeds all SMs, so this is an error in that domain's offset: it got its first block late, for example.
 */
export function clockShiftOf(
  { precedence, waves }: OrderEvidence,
  { count, first, second, outcome, exceptions }: PairsAtDistance,
): number {
  const { start, domain } = precedence;
  if (signTest(2 * exceptions[1], 0) >= P_VALUE) return 0;
  const leastLag = waves.time * Math.max(MIN_SHIFT_WAVES, MIN_SHIFT_STARTS / waves.blocks);
  const lagsOfDomain: number[][] = [];
  for (let pair = 0; pair < count; pair++) {
    const a = first[pair];
    const b = second[pair];
    if (domain[a] === domain[b]) continue;
    const gap = start[b] - start[a];
    const lag = outcome[pair] !== 0 && Math.abs(gap) > leastLag ? gap : 0;
    lagsOfDomain[domain[a]] ??= [];
    lagsOfDomain[domain[b]] ??= [];
    lagsOfDomain[domain[a]].push(-lag);
    lagsOfDomain[domain[b]].push(lag);
  }
  const shifts = lagsOfDomain.filter(isOneSided).map((lags) => Math.abs(median(lags)));
  return Math.max(0, ...shifts);
}

function isOneSided(lags: number[]): boolean {
  let late = 0;
  let early = 0;
  for (const lag of lags) {
    if (lag > 0) late++;
    if (lag < 0) early++;
  }
  const [most, fewest] = late > early ? [late, early] : [early, late];
  return fewest < MAX_OTHER_SIDE * lags.length && signTest(most, fewest) < P_VALUE;
}
