import type { Stamps } from "@gridtrace/trace";
import { extentOn, type Launch } from "../readings/launch.ts";
import { baseOf32Bits, TURN } from "../readings/unwrap.ts";
import { WRAP_UNDONE } from "../warnings.ts";

/** Without a timer, a 32-bit clock is taken to move less than this between two launches, forwards or back. */
const LONGEST_STEP = TURN / 4;
/** This long after the last launch ended on the timer, a lower count is not just that of another domain. */
const SURELY_LATER_NS = 1e8;

/** Lets 32-bit clocks count on where they wrapped between two launches of one GPU, given in the order of the dump. */
export function carryTurns(launches: Launch[]): Launch[] {
  return carry(carry(launches, "timer"), "counter");
}

function carry(launches: Launch[], clock: "timer" | "counter"): Launch[] {
  const raw = launches.map(({ trace }) => (clock === "timer" ? trace.globalClock : trace.smClock));
  if (!launches[0][clock] || raw.some((stamps) => !stamps || baseOf32Bits(stamps) === null)) return launches;
  const latestOfSm: number[] = [];
  let latest: { count: number; time: number } | undefined;
  return launches.map((launch) => {
    const { sms, firstRows, lastRows, timer, trace } = launch;
    const stamps = launch[clock] as Stamps;
    const origin = Number(stamps.origin);
    // A launch that begins at exactly 0 was rebased, and did not wrap.
    if (origin + extentOn(stamps, launch)[0] === 0) [latest, latestOfSm.length] = [undefined, 0];
    const [from, to] = timer ? extentOn(timer, launch).map((time) => Number(timer.origin) + time) : [0, 0];
    const surelyLater = latest !== undefined && from - latest.time > SURELY_LATER_NS;
    const liftOfSm: number[] = [];
    sms.forEach((sm, place) => {
      const count = origin + stamps.start[firstRows[place]];
      const before = latestOfSm[sm] ?? latest?.count ?? count;
      const lift = TURN * Math.max(0, Math.ceil((before - (surelyLater ? 0 : LONGEST_STEP) - count) / TURN));
      liftOfSm[sm] = surelyLater || count + lift - before < LONGEST_STEP ? lift : 0;
      latestOfSm[sm] = origin + (stamps.end ?? stamps.start)[lastRows[place]] + liftOfSm[sm];
    });
    latest = { count: latestOfSm[sms[0]], time: Math.max(to, latest?.time ?? to) };
    if (!liftOfSm.some((lift) => lift > 0)) return launch;
    const lifted = (column: Float64Array, smid: Uint16Array | null): Float64Array =>
      column.map((reading, row) => reading + (liftOfSm[smid?.[row] ?? 0] ?? liftOfSm[sms[0]]));
    const end = stamps.end && lifted(stamps.end, trace.smidEnd ?? trace.smid);
    const warnings = [...new Set([WRAP_UNDONE, ...launch.warnings])];
    return { ...launch, [clock]: { ...stamps, start: lifted(stamps.start, trace.smid), end }, warnings };
  });
}
