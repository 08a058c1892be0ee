import { type AlignedTrace, type CaptureLaunch, MAX_BLOCKS_PER_SM, type TimeUnit } from "@gridtrace/trace";
import { countBelow, extentOf, median } from "../../numeric/index.ts";
import { RAMP_SHARE } from "../readings/lost-wave.ts";

type Sorted = Pick<AlignedTrace, "start" | "end" | "smid" | "domainOfSm" | "meta" | "resolution">;

/** No GPU holds more blocks than this at once, so the first wave is sought among this many of the earliest. */
const MAX_WAVE = 65_536;

/** Flags the blocks that did not wait for another of their launch to end. A start within `tick` of an end may have waited for it. */
export function flagFirstWave(sorted: Sorted, tick: number): Uint8Array {
  const flags = new Uint8Array(sorted.start.length);
  if (sorted.end) flagBeforeFirstEnds(sorted, sorted.end, tick, flags);
  else flagFirstBurst(sorted, flags);
  // Stamps that cannot be told from the first are no evidence of waiting.
  for (let row = 0; row < flags.length && sorted.start[row] === 0; row++) flags[row] = 1;
  return flags;
}

function flagBeforeFirstEnds(
  { start, smid, domainOfSm }: Sorted,
  end: Float64Array,
  tick: number,
  flags: Uint8Array,
): void {
  const firstEndOfSm = new Array<number>(domainOfSm?.length ?? 1).fill(Infinity);
  const rows = Math.min(end.length, MAX_WAVE);
  for (let row = 0; row < rows; row++) {
    const sm = smid ? smid[row] : 0;
    if (end[row] < firstEndOfSm[sm]) firstEndOfSm[sm] = end[row];
  }
  // A block that returns at once does not end the wave on the other SMs.
  const firstEnds = firstEndOfSm.filter((time) => time < Infinity);
  const [earliest, latest] = extentOf(firstEnds);
  const limit = earliest >= RAMP_SHARE * latest ? earliest : Math.max(earliest, RAMP_SHARE * median(firstEnds));
  for (let row = 0; row < start.length && start[row] + tick < limit; row++) {
    flags[row] = start[row] + tick < firstEndOfSm[smid ? smid[row] : 0] ? 1 : 0;
  }
}

/** A pause ends the first burst if it lasts this many times the burst so far, and the resolution. */
const PAUSE_RATIO = 3;

/** Without ends, the first wave is the burst of starts before the first long pause, or else one load of each SM. */
function flagFirstBurst({ start, smid, meta, resolution }: Sorted, flags: Uint8Array): void {
  const earliest = smid?.subarray(0, MAX_WAVE);
  const sms = new Set(earliest).size;
  const load = meta.settings.blocksPerSm ?? MAX_BLOCKS_PER_SM;
  const capacity = Math.min(start.length, sms > 0 ? sms * load : MAX_WAVE);
  for (let row = Math.max(1, Math.ceil(sms / 2)); row <= capacity && row < start.length; row++) {
    if (start[row] - start[row - 1] > PAUSE_RATIO * (start[row - 1] + resolution.withinDomain)) {
      flags.fill(1, 0, row);
      return;
    }
  }
  const taken = new Map<number, number>();
  earliest?.forEach((sm, row) => {
    taken.set(sm, (taken.get(sm) ?? 0) + 1);
    flags[row] = (taken.get(sm) as number) <= load ? 1 : 0;
  });
}

/** A freed slot is taken within this time. Two kernels of one stream lie further apart. */
const REFILL_TIME: Record<TimeUnit, number> = { ns: 1000, cycles: 2000, unknown: 0 };

/**
 * Takes out of each launch's first wave the blocks that came into a slot which another launch had just freed.
 * Returns the launches that did not have the GPU to themselves while their SMs got their first blocks.
 */
export function allowForOtherLaunches(launches: CaptureLaunch[]): Set<CaptureLaunch> {
  const crowded = new Set<CaptureLaunch>();
  let resident: { launch: CaptureLaunch; longestBlock?: number }[] = [];
  for (const launch of launches.toSorted((a, b) => a.start - b.start)) {
    resident = resident.filter((other) => other.launch.end > launch.start).slice(-MAX_RESIDENT_LAUNCHES);
    const { start, smid, firstWave, unit } = launch.blocks;
    const from = launch.start - REFILL_TIME[unit];
    const lastRow = firstWave.lastIndexOf(1);
    const to = launch.start + start[Math.max(0, lastRow)];
    const freedAt = new Map<number, number>();
    for (const other of resident) {
      crowded.add(launch);
      if (other.launch.start + endOfFirstWave(other.launch.blocks) >= launch.start) crowded.add(other.launch);
      other.longestBlock ??= longestBlockOf(other.launch.blocks);
      noteEnds(other.launch, other.longestBlock, [from, to], freedAt);
    }
    for (let row = 0; freedAt.size > 0 && row <= lastRow; row++) {
      if ((freedAt.get(smid ? smid[row] : 0) ?? Infinity) <= launch.start + start[row]) firstWave[row] = 0;
    }
    resident.push({ launch });
  }
  return crowded;
}

/** A GPU runs no more kernels at once. */
const MAX_RESIDENT_LAUNCHES = 128;

/** When a launch's first block ended, counted from its start. Without ends, its last start. */
function endOfFirstWave({ start, end, count }: AlignedTrace): number {
  return end ? end[0] : start[count - 1];
}

function longestBlockOf({ start, end }: AlignedTrace): number {
  let longest = 0;
  for (let row = 0; end && row < end.length; row++) longest = Math.max(longest, end[row] - start[row]);
  return longest;
}

/** Keeps each SM's earliest end in a window of the capture's time. */
function noteEnds(
  launch: CaptureLaunch,
  longestBlock: number,
  [from, to]: number[],
  freedAt: Map<number, number>,
): void {
  const { start, end, smid } = launch.blocks;
  if (!end) return;
  for (let row = countBelow(start, from - launch.start - longestBlock); launch.start + start[row] <= to; row++) {
    const [sm, time] = [smid ? smid[row] : 0, launch.start + end[row]];
    if (time >= from && time < (freedAt.get(sm) ?? Infinity)) freedAt.set(sm, time);
  }
}
