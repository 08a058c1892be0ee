// What the rewritten source calls.

/** A switch that makes the loops run this many times longer has failed, and must not hang the rest. */
const MOST_WORK_RATIO = 20;
const SPARE_STEPS = 1e6;
const MOST_SITES = 4096;

const switchedOff = { site: -1, off: 0 };
/** For each site, bit 1 where it was true or was read, and bit 2 where it was false. */
const seen = new Uint8Array(MOST_SITES);
const work = { steps: 0, limit: Infinity };

export function rule(site, value) {
  seen[site] |= value ? 1 : 2;
  return site === switchedOff.site ? switchedOff.off : value;
}

export function constant(site, value) {
  seen[site] = 1;
  return site === switchedOff.site ? switchedOff.off : value;
}

export function step() {
  if (++work.steps > work.limit) throw new Error("far more work");
}

/** Runs a test as the code stands. `reaches` says whether a switch could change that run. */
export async function observe(run) {
  seen.fill(0);
  Object.assign(work, { steps: 0, limit: Infinity });
  const began = performance.now();
  await run();
  const own = seen.slice();
  const reaches = ({ site, off }) => (own[site] & (off === true ? 2 : 1)) !== 0;
  return { reaches, steps: work.steps, milliseconds: performance.now() - began };
}

/** Whether it fails with one switch off. */
export async function failsWithout({ site, off }, run, { steps }) {
  Object.assign(switchedOff, { site, off });
  Object.assign(work, { steps: 0, limit: MOST_WORK_RATIO * steps + SPARE_STEPS });
  try {
    await run();
    return false;
  } catch {
    return true;
  } finally {
    switchedOff.site = -1;
  }
}
