import type { Capture } from "@gridtrace/trace";
import { hasCommonTime, totalTime, unpausedClock } from "../concurrency/index.ts";
import { roundShare } from "../numeric/index.ts";
import type { MeasuredLaunch } from "./measured-launch.ts";
import { concurrentLaunches, measureOverlaps, unionOf } from "./overlaps.ts";
import type { SmTime, Timeline, UnusedSmTime } from "./result.ts";
import { accountForStretch, type SmNumbering } from "./sm-time.ts";
import { busyStretches, mergeBlocks, peakOf } from "./stretches.ts";
import { findWaits } from "./waits.ts";

export const UNUSED_CAUSES = ["tail", "smallGrid", "dispatch", "unknown"] as const;

/** Whether the capture's blocks can be drawn and compared on one axis at all. */
export function hasTimeAxis({ launches }: Capture): boolean {
  return launches.every(({ blocks }) => hasCommonTime(blocks) && !blocks.durationsOnly);
}

function numberSms({ device, launches }: Capture): SmNumbering {
  const numberOf = new Uint16Array((device.sms.at(-1) ?? 0) + 1);
  for (const [number, smid] of device.sms.entries()) numberOf[smid] = number;
  return { count: Math.max(device.sms.length, launches[0].blocks.meta.device.smCount ?? 0), numberOf };
}

/** Puts a capture's launches side by side, and splits its SM time. `launches` are the capture's own, in its order. */
export function measureTimeline(capture: Capture, launches: readonly MeasuredLaunch[], run: string): Timeline {
  const { gpu, unit, separateBecause, device } = capture;
  const span = launches.reduce((latest, { end }) => Math.max(latest, end), 0);
  const hasEnds = span > 0 && launches.every(({ blocks }) => blocks.end !== null);
  const hasSms = hasEnds && launches.every(({ blocks }) => blocks.smid !== null);
  const pauses = unionOf(
    launches.flatMap(({ start, stalls }) =>
      stalls.pauses.map(({ from, to }) => ({ from: start + from, to: start + to })),
    ),
  );
  const clock = unpausedClock(pauses);
  const sms = numberSms(capture);
  const total = sms.count * span;
  const paused = sms.count * totalTime(pauses);
  const lost = { tail: 0, smallGrid: 0, dispatch: 0, unknown: 0, gaps: total - paused, paused, withdrawn: 0 };
  const unusedBy = new Map<MeasuredLaunch, UnusedSmTime>();
  let peak = 0;
  for (const stretch of hasEnds ? busyStretches(launches) : []) {
    const blocks = mergeBlocks(stretch);
    peak = Math.max(peak, peakOf(stretch, blocks));
    if (!hasSms) continue;
    const { unused, withdrawn } = accountForStretch(stretch, blocks, sms, clock);
    const end = stretch.reduce((latest, own) => Math.max(latest, own.end), 0);
    lost.gaps -= sms.count * (clock(end) - clock(blocks.zero));
    lost.withdrawn += withdrawn;
    for (const [k, launch] of stretch.entries()) {
      unusedBy.set(launch, unused[k]);
      for (const cause of UNUSED_CAUSES) lost[cause] += unused[k][cause];
    }
  }
  lost.gaps = Math.max(0, lost.gaps);
  const resident = Object.values(lost).reduce((rest, time) => rest - time, total);
  const smTime: SmTime | null = hasSms ? { sms: sms.count, total, resident, ...lost } : null;
  const concurrent = concurrentLaunches(launches);
  return {
    run,
    gpu,
    separateBecause,
    unit,
    launches: launches.map((own) => {
      const { launch, kernel, stream, start, end } = own;
      return { launch, kernel, stream, start, end, unused: unusedBy.get(own) ?? null };
    }),
    span,
    peak: hasEnds ? peak : null,
    smBusyShare: smTime && roundShare(resident / (device.sms.length * span)),
    smTime,
    ...(hasEnds ? measureOverlaps(concurrent, span, pauses) : { overlaps: [], emptyTime: null }),
    waits: hasEnds ? findWaits(concurrent, unit) : [],
  };
}
