import type { Stamps } from "@gridtrace/trace";
import { type Launch, shiftTo } from "./launch.ts";
import { sampleRows } from "./sample-rows.ts";

/** With fewer distinct stamps, their common divisor is more likely a runtime than a tick. */
const MIN_DISTINCT = 4;
/** The ticks of %globaltimer on known GPUs, coarsest first. */
const KNOWN_TICKS_NS = [1024, 1000, 32];
/** Some timers step by about a microsecond in multiples of 32 ns. Steps this often the shortest are such a tick. */
const MIN_SHORTEST_STEPS = 8;
const STEP_TOLERANCE = 1.1;
/** In a start-only dump, this many distinct stamps on one lattice are no coincidence of waves. */
const MANY_DISTINCT = 32;

/** The tick is read from about this many rows. */
const TICK_ROWS = 10_000;

/** The step of one of the clocks that some launches share. Null if it stepped too seldom to tell. */
export function estimateTick(launches: readonly Launch[], clock: "timer" | "counter"): number | null {
  const { origin, precision, unit } = launches[0][clock] as Stamps;
  const readings: number[] = [];
  const runtimes = new Set<number>();
  sampleRows(launches, TICK_ROWS).forEach((rows, place) => {
    const own = launches[place][clock] as Stamps;
    const shift = shiftTo(origin, own);
    for (const row of rows) {
      readings.push(own.start[row] + shift);
      if (!own.end) continue;
      readings.push(own.end[row] + shift);
      runtimes.add(own.end[row] - own.start[row]);
    }
  });
  const stamps = new Float64Array(readings);
  stamps.sort();
  const steps: number[] = [];
  let divisor = 0;
  let shortest = Infinity;
  for (let place = 1; place < stamps.length; place++) {
    const step = Math.round((stamps[place] - stamps[place - 1]) / precision);
    if (step === 0) continue;
    steps.push(step);
    divisor = greatestCommonDivisor(step, divisor);
    shortest = Math.min(shortest, step);
  }
  if (steps.length + 1 < MIN_DISTINCT) return null;
  const tick = precision * divisor;
  if (unit !== "ns") return tick;
  if (tick > KNOWN_TICKS_NS[0]) {
    // Blocks in lockstep stamp once a wave, so that the wave's period looks like a tick.
    const lockstep = runtimes.size > 0 ? runtimes.size === 1 : steps.length < MANY_DISTINCT;
    return lockstep ? (KNOWN_TICKS_NS.find((known) => tick % known === 0) ?? null) : tick;
  }
  const single = steps.filter((step) => step <= STEP_TOLERANCE * shortest + 1 && step < 2 * shortest);
  const ties = stamps.length - 1 - steps.length;
  const uneven = Math.min(single.length, ties) >= MIN_SHORTEST_STEPS && precision * shortest <= KNOWN_TICKS_NS[0];
  return uneven ? precision * single.reduce((longest, step) => Math.max(longest, step)) : tick;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
