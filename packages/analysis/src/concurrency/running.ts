import type { AlignedTrace } from "@gridtrace/trace";
import { hasEnds, overlaps } from "./timed-trace.ts";

/** The rows that are resident at `time`, in start order. None in a dump without ends. */
export function runningAt(aligned: AlignedTrace, time: number): Uint32Array {
  return runningAtEach(aligned, [time])[0];
}

/** The same for each of several rising times, in one pass over the launch. */
export function runningAtEach({ start, end }: AlignedTrace, times: readonly number[]): Uint32Array[] {
  let running: number[] = [];
  let next = 0;
  return times.map((time) => {
    if (!end) return new Uint32Array(0);
    running = running.filter((row) => end[row] > time);
    next = addRunning(running, start, end, next, time);
    return new Uint32Array(running);
  });
}

/** Adds the rows from `from` on that are resident at `time`, and returns the first row that starts later. */
function addRunning(running: number[], start: Float64Array, end: Float64Array, from: number, time: number): number {
  let row = from;
  for (; row < start.length && start[row] <= time; row++) if (end[row] > time) running.push(row);
  return row;
}

/** The other rows that share an instant with `row`, in start order. None in a dump without ends. */
export function ranWith(aligned: AlignedTrace, row: number): Uint32Array {
  const rows: number[] = [];
  if (!hasEnds(aligned)) return new Uint32Array(0);
  const { start, end } = aligned;
  for (let other = 0; start[other] < end[row]; other++) {
    if (other !== row && overlaps(start[row], end[row], start[other], end[other])) rows.push(other);
  }
  return Uint32Array.from(rows);
}
