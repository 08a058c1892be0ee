// Every way in which a timeline loses time, on one scale: the share of its span.
import { counted, formatPercent, formatTime } from "@gridtrace/trace";
import { greatest, max, sum } from "d3-array";
import { lacksLaunches, type RunResults } from "../pipeline/index.ts";
import { launchNames, type Timeline } from "../timeline/index.ts";
import type { KernelRow } from "./kernel-table.ts";
import { isCommunication, timeAlone } from "./launch-costs.ts";

/** With less of the span than this at stake, nothing is worth a change. */
export const WORTH_A_LOOK = 0.02;
/** One wait that is this much of them all is a cause of its own, such as start-up or loading data. */
const DOMINANT_WAIT = 0.2;

/** What the tool that made a file adds to a loss, by its producer: data/recorder/h100-overhead.json has the sizes. */
const CAVEATS: Readonly<Record<string, Partial<Record<LossKind, string>>>> = {
  "torch.profiler": { host: " The profiler slows the host, so this is an upper bound." },
  recorder: {
    host: " Recording slows the host, so this is an upper bound.",
    gaps: " Recording widens such gaps, so this is an upper bound.",
  },
};

export type LossKind = "host" | "gaps" | "copies" | "communication" | "tail" | "smallGrid" | "dispatch" | "foreign";

export interface Loss {
  kind: LossKind;
  share: number;
}

/** What the sentences about a timeline are made from. */
export interface Subject {
  timeline: Timeline;
  run: RunResults;
  kernels: KernelRow[];
}

/** Largest first. Empty where the file has no ends. */
export function lossesOf({ timeline, kernels }: Subject): Loss[] {
  const { time, span, smTime, launches } = timeline;
  if (time === null) return [];
  const shares: Record<LossKind, number> = {
    host: time.host / span,
    gaps: time.gaps / span,
    copies: time.copies / span,
    communication: sum(launches, (own) => (isCommunication(own.kernel) ? timeAlone(own) : 0)) / span,
    tail: sum(kernels, ({ tail }) => tail),
    smallGrid: sum(kernels, ({ smallGrid }) => smallGrid),
    dispatch: sum(kernels, ({ dispatch }) => dispatch),
    foreign: time.paused / span + (smTime ? smTime.withdrawn / smTime.total : 0),
  };
  return (Object.keys(shares) as LossKind[])
    .map((kind) => ({ kind, share: shares[kind] }))
    .sort((a, b) => b.share - a.share);
}

/** Whether the GPU waits a little before most launches, as when the host cannot make launch calls fast enough. */
export function isLaunchBound({ launches, time }: Timeline): boolean {
  const longest = max(launches, ({ hostWait }) => hostWait) ?? 0;
  const waits = sum(launches, ({ hostWait }) => Number(hostWait !== undefined));
  return waits >= launches.length / 2 && longest < DOMINANT_WAIT * (time?.host ?? 0);
}

function describeHost(amount: string, { timeline, run }: Subject): string {
  const { launches, unit, span, time } = timeline;
  const isTimed = launches.some(({ issued }) => issued !== undefined);
  const lead = isTimed
    ? `The GPU waits for the host ${amount}`
    : `The GPU is idle between launches ${amount}, probably waiting for the host`;
  if (isLaunchBound(timeline)) {
    const [kernel, pace] = [time?.kernels ?? 0, span].map((total) => formatTime(total / launches.length, unit));
    return `${lead}: on average a kernel starts every ${pace}, and runs ${kernel}.`;
  }
  const { launch, hostWait = 0 } = greatest(launches, (own) => own.hostWait) ?? launches[0];
  const { operator } = run.launches[launch];
  const before = `${launchNames(timeline).get(launch)}${operator ? ` (${operator})` : ""}`;
  return `${lead}. The longest wait, ${formatTime(hostWait, unit)}, comes before ${before}.`;
}

/** The kernel with the largest part of a loss, to end a sentence. */
function culpritOf(kind: "tail" | "smallGrid" | "dispatch", share: number, kernels: readonly KernelRow[]): string {
  const worst = greatest(kernels, (row) => row[kind]);
  if (!worst?.kernel) return "";
  if ((worst[kind] ?? 0) >= share * 0.995) return `, in ${worst.name}`;
  const among = kernels.filter((row) => row[kind]).length;
  return `, over ${counted(among, "kernel")}; the largest part is ${formatPercent(worst[kind] ?? 0)}, in ${worst.name}`;
}

const SM_LOSSES = {
  tail: "SMs wait for a kernel's last blocks",
  smallGrid: "grids have too few blocks for the GPU",
  dispatch: "SMs wait for their next block",
};

function describeLoss({ kind, share }: Loss, subject: Subject): string {
  const { timeline, run, kernels } = subject;
  const { span, unit } = timeline;
  const amount = `${formatPercent(share)} of the time (${formatTime(share * span, unit)} of ${formatTime(span, unit)})`;
  const caveat = CAVEATS[run.result.settings.producer ?? ""]?.[kind] ?? "";
  switch (kind) {
    case "host":
      return describeHost(amount, subject) + caveat;
    case "gaps":
      return lacksLaunches(run.launches)
        ? `No recorded kernel runs ${amount}. Launches that were left out of the recording may fill that.`
        : `The GPU is idle in the gaps between kernels ${amount}.${caveat}`;
    case "copies":
      return `The GPU only copies memory, with no kernel running, ${amount}.`;
    case "communication":
      return `The GPU only communicates with other GPUs, or waits for them, ${amount}.`;
    case "foreign":
      return `Work that is not in the file, such as another process, takes the GPU ${amount}.`;
    default: {
      const about = kernels.some(({ isEstimate }) => isEstimate) ? "An estimated " : "";
      return `${about}${formatPercent(share)} of the SM time is lost because ${SM_LOSSES[kind]}${culpritOf(kind, share, kernels)}.`;
    }
  }
}

const LOSS_NAMES: Readonly<Record<LossKind, string>> = {
  host: "waiting for the host",
  gaps: "gaps between kernels",
  copies: "copies",
  communication: "communication",
  tail: "tails",
  smallGrid: "small grids",
  dispatch: "waits between blocks",
  foreign: "other work on the GPU",
};

/** The largest loss in a sentence, whatever its kind. */
export function headlineOf([largest]: readonly Loss[], subject: Subject): string {
  const { timeline, kernels } = subject;
  if (!largest) return "The file lacks the kernels' ends, so it cannot tell where the time went.";
  if (largest.share >= WORTH_A_LOOK) return describeLoss(largest, subject);
  const unknown = sum(kernels, ({ unused, share }) => (unused === null ? share : 0));
  const { smTime } = timeline;
  const missing = smTime && !kernels.some(({ isEstimate }) => isEstimate) ? smTime.unknown / smTime.total : 0;
  if (Math.max(unknown, missing) >= WORTH_A_LOOK) {
    const running = formatPercent((timeline.time?.kernels ?? 0) / timeline.span);
    return `A kernel is running ${running} of the time. The file cannot tell how well the SMs are filled.`;
  }
  const size =
    largest.share > 0
      ? `: the largest loss, ${LOSS_NAMES[largest.kind]}, is ${formatPercent(largest.share)} of the time`
      : "";
  // Causal attention leaves a third of the SM time idle on a grid that looks full.
  const limit = kernels.some(({ isEstimate }) => isEstimate)
    ? " Only recorded blocks would show the tail that uneven ones leave."
    : "";
  return `Nothing here loses much${size}.${limit}`;
}
