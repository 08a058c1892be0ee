// What the rewritten source calls.

/** A switch that makes the loops run this many times longer has failed, and must not hang the rest. */
const MOST_WORK_RATIO = 20;
const SPARE_STEPS = 1e6;
const MOST_SITES = 4096;

const isOff = new Uint8Array(MOST_SITES);
const offValue = new Float64Array(MOST_SITES);
/** For each site, bit 1 where it was true or was read, and bit 2 where it was false. */
const seen = new Uint8Array(MOST_SITES);
const work = { steps: 0, limit: Infinity };

export function rule(site, value) {
  seen[site] |= value ? 1 : 2;
  return isOff[site] ? offValue[site] === 1 : value;
}

export function constant(site, value) {
  seen[site] = 1;
  return isOff[site] ? offValue[site] : value;
}

export function step() {
  if (++work.steps > work.limit) throw new Error("far more work");
}

/** Runs a test as the code stands. `reaches` says whether a switch could change that run. */
export async function observe(run) {
  seen.fill(0);
  Object.assign(work, { steps: 0, limit: Infinity });
  const began = performance.now();
  const outcome = await run();
  const own = seen.slice();
  const reaches = ({ site, off }) => (own[site] & (off === true ? 2 : 1)) !== 0;
  return { outcome, reaches, steps: work.steps, milliseconds: performance.now() - began };
}

/** Runs it again with some switches off. */
export async function without(switches, run, { steps }) {
  for (const { site, off } of switches) [isOff[site], offValue[site]] = [1, Number(off)];
  Object.assign(work, { steps: 0, limit: MOST_WORK_RATIO * steps + SPARE_STEPS });
  try {
    return { outcome: await run() };
  } catch (error) {
    return { error };
  } finally {
    isOff.fill(0);
  }
}
