import type { CaptureLaunch } from "@gridtrace/trace";
import { type Interval, totalTime } from "../concurrency/index.ts";
import { inChunks } from "../numeric/index.ts";
import { byStart } from "./measured-launch.ts";
import type { Timeline } from "./result.ts";

/** For each launch, the others that were under way at some moment between its first start and its last end. By start. */
export function concurrentLaunches<T extends CaptureLaunch>(launches: readonly T[]): Map<T, T[]> {
  const others = new Map<T, T[]>();
  let underWay: T[] = [];
  for (const launch of byStart(launches)) {
    underWay = underWay.filter(({ end }) => end > launch.start);
    others.set(launch, [...underWay]);
    for (const earlier of underWay) others.get(earlier)?.push(launch);
    underWay.push(launch);
  }
  return others;
}

/** Joins intervals that touch. */
export function unionOf(intervals: readonly Interval[]): Interval[] {
  const union: Interval[] = [];
  for (const { from, to } of intervals.toSorted((a, b) => a.from - b.from)) {
    const open = union.at(-1);
    if (open && from <= open.to) open.to = Math.max(open.to, to);
    else union.push({ from, to });
  }
  return union;
}

/** When the launch had a block resident, on the capture's axis. */
function residentIntervals({ start: zero, blocks: { start, end, count } }: CaptureLaunch): Interval[] {
  if (end === null) return [];
  const intervals: Interval[] = [];
  const open = { from: 0, to: 0 };
  const close = (): number => intervals.push({ from: zero + open.from, to: zero + open.to });
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) {
      if (start[row] > open.to) {
        close();
        open.from = start[row];
      }
      if (end[row] > open.to) open.to = end[row];
    }
  });
  close();
  return intervals;
}

/** The time that two unions of intervals have in common. */
function sharedTime(a: readonly Interval[], b: readonly Interval[]): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    shared += Math.max(0, Math.min(a[i].to, b[j].to) - Math.max(a[i].from, b[j].from));
    if (a[i].to < b[j].to) i++;
    else j++;
  }
  return shared;
}

/** Which launches had blocks resident together, and how long the GPU held no block outside its `pauses`. */
export function measureOverlaps(
  concurrent: ReadonlyMap<CaptureLaunch, readonly CaptureLaunch[]>,
  span: number,
  pauses: readonly Interval[],
): { overlaps: Timeline["overlaps"]; emptyTime: number } {
  const resident = new Map([...concurrent.keys()].map((launch) => [launch, residentIntervals(launch)]));
  const overlaps: Timeline["overlaps"] = [];
  for (const [a, others] of concurrent) {
    for (const b of others.filter(({ launch }) => launch > a.launch)) {
      const time = sharedTime(resident.get(a) ?? [], resident.get(b) ?? []);
      if (time > 0) overlaps.push({ a: a.launch, b: b.launch, time });
    }
  }
  overlaps.sort((x, y) => x.a - y.a || x.b - y.b);
  return { overlaps, emptyTime: Math.max(0, span - totalTime(unionOf([...resident.values(), pauses].flat()))) };
}
