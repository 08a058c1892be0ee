import { counted, formatCount, formatPercent, formatTime, shortKernelNames } from "@gridtrace/trace";
import { group, sum } from "d3-array";
import type { SmTime, Timeline, TimelineLaunch, Wait } from "./result.ts";

type Part = Exclude<keyof SmTime, "sms" | "total">;

/** The parts of SM time, as they are named wherever they show. */
export const SM_TIME_PARTS: Readonly<Record<Part, string>> = {
  resident: "blocks resident",
  tail: "tails",
  smallGrid: "grids too small for the GPU",
  gaps: "gaps between kernels",
  dispatch: "SMs waiting for their next block",
  paused: "GPU paused",
  withdrawn: "SMs taken away",
  unknown: "blocks missing from the dump",
};

/** A loss below this share of the SM time goes unmentioned. */
const NOTABLE_SHARE = 0.005;
/** Pairs of kernels that a sentence names before it counts the rest. */
const MOST_PAIRS = 2;

/** The parts that are not zero: resident first, then the losses, largest first. */
export function smTimeParts(smTime: SmTime): { part: Part; label: string; share: number }[] {
  const [resident, ...losses] = (Object.keys(SM_TIME_PARTS) as Part[]).map((part) => {
    return { part, label: SM_TIME_PARTS[part], share: smTime[part] / smTime.total };
  });
  return [resident, ...losses.filter(({ share }) => share > 1e-9).sort((a, b) => b.share - a.share)];
}

/** What to call each launch of a timeline, by its index: its kernel's short name, or else its number. */
export function launchNames({
  launches,
}: {
  launches: readonly Pick<TimelineLaunch, "launch" | "kernel">[];
}): Map<number, string> {
  const names = shortKernelNames(launches);
  return new Map(launches.map(({ launch, kernel }) => [launch, names.get(kernel ?? "") ?? `launch ${launch}`]));
}

/** "461 µs: 9 launches of 5 kernels in 1 stream, on 132 SMs." */
export function describeSpan({ span, unit, launches, smTime, peak }: Timeline): string {
  const distinct = (key: "kernel" | "stream"): number => new Set(launches.flatMap((own) => own[key] ?? [])).size;
  const kernels = launches.length > 1 && distinct("kernel") > 0 ? ` of ${counted(distinct("kernel"), "kernel")}` : "";
  const streams = launches.length > 1 && distinct("stream") > 0 ? ` in ${counted(distinct("stream"), "stream")}` : "";
  const sms = smTime ? ` on ${counted(smTime.sms, "SM")}` : "";
  const resident = peak ? `, with up to ${counted(peak, "block")} at once` : "";
  const until = peak === null ? " to the last start" : "";
  return `${formatTime(span, unit)}${until}: ${counted(launches.length, "launch", "launches")}${kernels}${streams}${sms}${resident}.`;
}

/** Where the SM time went, largest loss first. Empty where the dump cannot tell. */
export function describeSmTime({ smTime }: Timeline): string {
  if (smTime === null) return "";
  const [resident, ...losses] = smTimeParts(smTime);
  const notable = losses.filter(({ share }) => share >= NOTABLE_SHARE);
  const lead = `SMs held a block ${formatPercent(resident.share)} of the time.`;
  if (notable.length === 0) return lead;
  return `${lead} The rest: ${notable.map(({ label, share }) => `${label} ${formatPercent(share)}`).join(", ")}.`;
}

interface Pair {
  first: string;
  second: string;
  time: number;
}

/** Sums the pairs of each two kernels, and words the longest few. */
function listPairs(pairs: Pair[], word: (pair: Pair) => string): string {
  const totals = [...group(pairs, ({ first, second }) => `${first}\n${second}`).values()]
    .map((same) => ({ ...same[0], time: sum(same, ({ time }) => time) }))
    .sort((a, b) => b.time - a.time);
  const more = totals.length > MOST_PAIRS ? `; and ${formatCount(totals.length - MOST_PAIRS)} more` : "";
  return totals.slice(0, MOST_PAIRS).map(word).join("; ") + more;
}

/** Which kernels ran together, and which waited for which. Empty for a single launch. */
export function describeSharing(timeline: Timeline): string[] {
  const { launches, overlaps, waits, unit, peak } = timeline;
  if (launches.length < 2 || peak === null) return [];
  if (overlaps.length === 0) return ["No two launches ran together."];
  const names = launchNames(timeline);
  const pairOf = (first: number, second: number, time: number | null): Pair => {
    return { first: names.get(first) ?? "", second: names.get(second) ?? "", time: time ?? 0 };
  };
  const waitsOf = (kind: Wait["kind"]): Pair[] =>
    waits.filter((wait) => wait.kind === kind).map((wait) => pairOf(wait.launch, wait.for, wait.time));
  const together = listPairs(
    overlaps.map(({ a, b, time }) => {
      const [first, second] = [a, b].sort((x, y) => ((names.get(x) ?? "") < (names.get(y) ?? "") ? -1 : 1));
      return pairOf(first, second, time);
    }),
    ({ first, second, time }) => `${first} and ${first === second ? "itself" : second} for ${formatTime(time, unit)}`,
  );
  const displaced = listPairs(
    waitsOf("displaced"),
    ({ first, second, time }) => `${first} waited ${formatTime(time, unit)} for ${second}`,
  );
  const queued = listPairs(waitsOf("queued"), ({ first, second }) => `${first} behind ${second}`);
  const early = waitsOf("resident");
  return [
    `Resident together: ${together}.`,
    displaced && `As below a higher stream priority, ${displaced}.`,
    queued && `Started only when another kernel had no more blocks to start: ${queued}.`,
    early.length > 0 &&
      `Resident may not mean working: ${counted(early.length, "launch", "launches")} began before the previous one in the same stream ended, by ${formatTime(
        sum(early, ({ time }) => time),
        unit,
      )} in all. Under programmatic dependent launch such blocks only wait; branches of a graph do work.`,
  ].filter((sentence): sentence is string => Boolean(sentence));
}
