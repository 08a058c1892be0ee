import { formatDim3, shortKernelNames } from "@gridtrace/trace";
import { desc, from, op } from "arquero";
import { group, pairs, sort } from "d3-array";
import { type LaunchResult, tallyVerdicts } from "../pipeline/index.ts";
import { type Timeline, UNUSED_CAUSES } from "../timeline/index.ts";

/** One kernel's launches in one timeline. Launches without a name count as one kernel if they have one grid. */
export interface KernelRow {
  /** As the dump spells it. */
  kernel: string | null;
  /** Short, and unique in the table. */
  name: string;
  launches: number;
  /** From first start to last end, summed over its launches. Null where a dump without ends gives no bound. */
  time: number | null;
  /** The true time is shorter: recording slowed the kernel, or the dump has no ends and the time includes gaps. */
  isUpperBound: boolean;
  /** Its time over the timeline's span. Where kernels overlap, the shares add up to more than 1. */
  share: number | null;
  /** Blocks over the blocks that fit on the GPU at once: the median of its launches. */
  waves: number | null;
  /** The SM time that its launches leave unused, as a share of the timeline's, and that share by cause. */
  unused: number | null;
  tail: number | null;
  smallGrid: number | null;
  dispatch: number | null;
  /** Its order verdicts, commonest first. */
  order: string;
  /** The indices of its launches: first the one that leaves most unused, or else the longest. */
  members: number[];
}

function wavesOf({ blocks, concurrency: { waves, idle } }: LaunchResult, sms: number | undefined): number | null {
  if (waves === null) return null;
  // A launch of one wave may leave room on SMs that it never saw.
  const room = waves.count === 1 ? Math.max(waves.size, idle?.slots ?? 0, sms ?? 0) : waves.size;
  return blocks / room;
}

/** By launch. Without ends, a launch is taken to last until the next one of its stream starts, and the last has no time. */
function timesOf({ launches, peak }: Timeline): Map<number, number> {
  if (peak !== null) return new Map(launches.map(({ launch, start, end }) => [launch, end - start]));
  const streams = group(
    sort(launches, ({ start }) => start),
    ({ stream }) => stream,
  );
  return new Map(
    [...streams.values()].flatMap((own) =>
      pairs(own, (a, b) => [a.launch, Math.max(a.end, b.start) - a.start] as const),
    ),
  );
}

/** A row per kernel, the one that leaves most SM time unused first. `launches` is the list that the timeline indexes. */
export function kernelTable(timeline: Timeline, launches: readonly LaunchResult[]): KernelRow[] {
  const { span, smTime } = timeline;
  const names = shortKernelNames(timeline.launches);
  const share = (time: number | undefined): number | null =>
    smTime && time !== undefined ? time / smTime.total : null;
  const times = timesOf(timeline);
  const perLaunch = timeline.launches.map(({ launch, kernel, unused }) => ({
    launch,
    kernel,
    name: names.get(kernel ?? "") ?? `grid ${formatDim3(launches[launch].grid)}`,
    time: times.get(launch) ?? null,
    waves: wavesOf(launches[launch], smTime?.sms),
    // Blocks that the dump lacks are no loss of the kernel's.
    unused: share(unused ? UNUSED_CAUSES.reduce((sum, cause) => sum + unused[cause], 0) - unused.unknown : undefined),
    tail: share(unused?.tail),
    smallGrid: share(unused?.smallGrid),
    dispatch: share(unused?.dispatch),
  }));
  const ranking = [desc("unused"), desc((row: Partial<KernelRow>) => row.time || 0)];
  const rows = from(perLaunch)
    .orderby(...ranking)
    .reify()
    .groupby("name")
    .rollup({
      kernel: op.any("kernel"),
      members: op.array_agg("launch"),
      // A launch that has no time counts as the mean of the others.
      time: "(row) => op.mean(row.time) * op.count()",
      waves: op.median("waves"),
      unused: op.sum("unused"),
      tail: op.sum("tail"),
      smallGrid: op.sum("smallGrid"),
      dispatch: op.sum("dispatch"),
    })
    .orderby(...ranking)
    .objects() as (Pick<KernelRow, "name" | "members"> & Partial<KernelRow>)[];
  return rows.map((row) => {
    const own = row.members.map((launch) => launches[launch]);
    const time = row.members.some((launch) => times.has(launch)) ? (row.time ?? null) : null;
    const isSlowed = own.some(({ warnings }) => warnings.some(({ code }) => code === "recording-slowed"));
    return {
      kernel: row.kernel ?? null,
      name: row.name,
      launches: own.length,
      time,
      isUpperBound: isSlowed || timeline.peak === null,
      share: time === null ? null : time / (span || 1),
      waves: row.waves ?? null,
      unused: row.unused ?? null,
      tail: row.tail ?? null,
      smallGrid: row.smallGrid ?? null,
      dispatch: row.dispatch ?? null,
      order: tallyVerdicts(own),
      members: row.members,
    };
  });
}
