import type { Capture, Stamps, Trace, Warning } from "@gridtrace/trace";
import { splitLaunches } from "./captures/split-launches.ts";
import { type CaptureClocks, type LaunchClocks, offsetMap } from "./launch-clocks.ts";
import { alignByOffsets } from "./offsets/align-by-offsets.ts";
import { extentOn, type Launch, readLaunches, shiftTo } from "./readings/launch.ts";
import { isFirstWaveLost } from "./readings/lost-wave.ts";
import { estimateTick } from "./readings/tick.ts";
import { fitCapture } from "./timer-fit/fit-capture.ts";
import { type AlignedLaunch, viewCapture } from "./view/launch-view.ts";
import { CLOCKS_DISAGREE } from "./warnings.ts";

export interface AlignOptions {
  /** The SMs of each GPC, as from `parseGpcMap`. It is compared with the clock domains, and does not change them. */
  gpcMap?: number[][];
  /** The launches come from several files of one run, so one that lies before those listed earlier is no new run. */
  together?: boolean;
}

/**
 * Puts the launches of each GPU and run on one time axis. Neither the order of a launch's rows nor the order of its
 * blocks plays a part. `captures` are in the order of their first launches, and `launches` in the order given.
 */
export function alignCaptures(
  traces: readonly Trace[],
  options: AlignOptions = {},
): { captures: Capture[]; launches: AlignedLaunch[] } {
  const launches = new Array<AlignedLaunch>(traces.length);
  const captures: Capture[] = [];
  for (const group of splitLaunches(readLaunches(traces), options.together ?? false)) {
    for (const clocks of alignByBestMethod(group.launches)) {
      const separateBecause = clocks.separateBecause ?? group.separateBecause;
      const { capture, views } = viewCapture({ ...clocks, separateBecause }, options.gpcMap);
      for (const [place, { launch }] of capture.launches.entries()) launches[launch] = views[place];
      captures.push(capture);
    }
  }
  captures.sort((a, b) => a.launches[0].launch - b.launches[0].launch);
  // The capture that came first in time has no reason, and need not come first in the dump.
  for (const capture of captures) capture.separateBecause ??= captures[0].separateBecause;
  if (captures.length > 0) captures[0].separateBecause = null;
  return { captures, launches };
}

/** A launch as a capture of its own. */
export function alignClocks(trace: Trace, options: AlignOptions = {}): AlignedLaunch {
  return alignCaptures([trace], options).launches[0];
}

const NO_RATE = "The global timer stepped too seldom to give a rate, and is not used.";

function alignByBestMethod(launches: Launch[]): CaptureClocks[] {
  const { counter, timer, durationsOnly } = launches[0];
  if (durationsOnly) return [durationsOf(launches[0])];
  if (!timer) return alignByOffsets(launches);
  const tick = estimateTick(launches, "timer");
  if (!counter || timer.unit !== "ns") return [onGlobalTimer(launches, tick, [])];
  const fitted = fitCapture(launches, tick);
  if (typeof fitted !== "string") return [fitted];
  if (fitted === "clocks-disagree") return [onGlobalTimer(launches, tick, [CLOCKS_DISAGREE])];
  const captures = alignByOffsets(launches);
  for (const clocks of captures.flatMap((capture) => capture.launches)) {
    [clocks.tick, clocks.assumptions] = [tick, [NO_RATE, ...clocks.assumptions]];
  }
  return captures;
}

const TIMER_ASSUMPTIONS = [
  "The stamps come from one timer for the whole device, and equal stamps are ties.",
  "Which SMs share a cycle counter cannot be seen on this timer.",
];

function onGlobalTimer(launches: Launch[], tick: number | null, warnings: Warning[]): CaptureClocks {
  const { origin } = launches[0].timer as Stamps;
  const clocks = launches.map((launch): LaunchClocks => {
    const timer = launch.timer as Stamps;
    return {
      ...asRecorded(launch, timer, tick ?? timer.precision),
      timeShift: shiftTo(origin, timer),
      tick,
      firstWaveLost: isFirstWaveLost(launch, timer, tick ?? 0),
      warnings,
    };
  });
  return { domains: [], launches: clocks, separateBecause: null };
}

/** No two starts can be compared, so all of them lie within the resolution. */
function durationsOf(launch: Launch): CaptureClocks {
  const stamps = (launch.counter ?? launch.timer) as Stamps;
  const [first, last] = extentOn(stamps, launch);
  const clocks = asRecorded(launch, stamps, last - first + stamps.precision);
  if (launch.counter) clocks.method = "shared-clock";
  clocks.resolution.acrossDomains = Infinity;
  clocks.assumptions = ["Each block counted from its own zero, so only durations hold."];
  return { domains: [], launches: [clocks], separateBecause: null };
}

function asRecorded(launch: Launch, readings: Stamps, resolution: number): LaunchClocks {
  return {
    launch,
    method: "global-timer",
    unit: readings.unit,
    readings,
    readingShift: 0,
    maps: [offsetMap(0)],
    mapOfSm: null,
    timeShift: 0,
    domains: [],
    tick: null,
    resolution: { withinDomain: resolution, acrossDomains: resolution, growth: 0 },
    error: null,
    fixedOffsetError: null,
    sampled: false,
    firstWaveLost: false,
    assumptions: TIMER_ASSUMPTIONS,
    warnings: [],
  };
}
