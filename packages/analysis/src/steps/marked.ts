import { PROFILER_STEP } from "@gridtrace/trace";
import { groups, sum } from "d3-array";
import { countBelow, median } from "../numeric/index.ts";
import { lengthOf, type Sequence, type StepInput, type StepRange, type StepSource, type Stretch } from "./model.ts";
import { likeness } from "./sequence.ts";

/** Stretches that the program marked, and that may be its steps. */
export interface Marking {
  source: StepSource;
  steps: Stretch[];
  /** Whether their name says that they are steps. Others may be layers. */
  isNamed: boolean;
}

type NamedStretch = Stretch & { name: string };

const STEP_NAME = /(?<![a-z])(step|iter(ation)?)(?![a-z])/i;
const LAYER_NAME = /(?:layer|block)s?\D{0,2}(\d*)/i;
const LOOP_NAME = /main|loop|train|epoch|bench|generate/i;
/** Steps hold at least this share of the launches from the first of them to the last. */
const LEAST_FILL = 0.9;

/** The launches of each range. Time decides where it is known: a backward pass runs on a thread without the range. */
export function stretchesOfRanges(input: StepInput, rows: Uint32Array): NamedStretch[] {
  const { ranges = [], range, issued } = input;
  const stretches = ranges.map(({ name }) => ({ name, from: rows.length, to: 0 }));
  const widen = (index: number, from: number, to: number): void => {
    stretches[index].from = Math.min(stretches[index].from, from);
    stretches[index].to = Math.max(stretches[index].to, to);
  };
  for (let i = 0; range && i < rows.length; i++) {
    // The count stops a circle of parents in a damaged file.
    for (let at = range[rows[i]], depth = 0; ranges[at] && depth < 256; at = ranges[at].parent ?? -1, depth++) {
      widen(at, i, i + 1);
    }
  }
  const timed = issued ? Uint32Array.from(rows.keys()).filter((i) => Number.isFinite(issued[rows[i]])) : [];
  const issuedTimes = Float64Array.from(timed, (i) => issued?.[rows[i]] ?? 0);
  const firstAt = (time: number): number => countBelow(issuedTimes, time);
  const isMark = ({ kind, name }: StepRange): boolean => kind !== "operator" || PROFILER_STEP.test(name);
  ranges.forEach((each, index) => {
    if (!isMark(each)) return;
    const [first, beyond] = [firstAt(each.start), firstAt(each.end ?? Number.POSITIVE_INFINITY)];
    if (beyond > first) widen(index, timed[first], timed[beyond - 1] + 1);
  });
  return stretches.filter((stretch, index) => isMark(ranges[index]) && lengthOf(stretch) > 0);
}

function graphReplays({ issued }: StepInput, rows: Uint32Array): Stretch[] {
  const replays: Stretch[] = [];
  for (let from = 0, to = 1; issued && to <= rows.length; to++) {
    if (to < rows.length && issued[rows[to]] === issued[rows[from]]) continue;
    if (to - from > 1) replays.push({ from, to });
    from = to;
  }
  return replays;
}

/** In order, without those that begin inside another. */
function outermost(stretches: Stretch[]): Stretch[] {
  const kept: Stretch[] = [];
  for (const stretch of stretches.toSorted((a, b) => a.from - b.from || b.to - a.to)) {
    if (stretch.from >= (kept.at(-1)?.to ?? 0)) kept.push(stretch);
  }
  return kept;
}

/** Launches between two marked stretches, such as the copy of a graph's input, belong to one of the two steps. */
function withLaunchesBetween(marked: Stretch[], count: number): Stretch[] {
  const usual = Math.floor(median(marked.slice(1).map(({ from }, k) => from - marked[k].to))) || 0;
  const trailing = Math.min(usual, count - marked[marked.length - 1].to);
  const ends = marked.map(({ to }, k) => Math.min(to + trailing, marked[k + 1]?.from ?? count));
  const first = Math.max(0, marked[0].from - (usual - trailing));
  return marked.map(({ name }, k) => ({ name, from: ends[k - 1] ?? first, to: ends[k] }));
}

function areAlike({ kernel }: Sequence, marked: Stretch[]): boolean {
  const sample = marked.slice(-50);
  return median(sample.slice(1).map((stretch, k) => likeness(kernel, sample[k], stretch))) >= 0.8;
}

/** The profiler's steps; else ranges or graph replays that fill the run, those named as steps first, then the longest. */
export function findMarking(
  input: StepInput,
  rows: Uint32Array,
  sequence: Sequence,
  ranges: NamedStretch[],
): Marking | null {
  const count = rows.length;
  const profiled = outermost(ranges.filter(({ name }) => PROFILER_STEP.test(name)));
  if (profiled.length > 0) return { source: "profiler", steps: withLaunchesBetween(profiled, count), isNamed: true };

  const candidates = groups(ranges, ({ name }) => name.replace(/\d+/g, ""))
    .filter(([name]) => !LAYER_NAME.test(name))
    .map(([name, all]): Marking => {
      const words = name.replace(/([a-z])([A-Z])/g, "$1 $2");
      return { source: "range", steps: outermost(all), isNamed: STEP_NAME.test(words) };
    });
  candidates.push({ source: "graph", steps: graphReplays(input, rows), isNamed: false });
  const fitting = candidates.filter(({ source, steps, isNamed }) => {
    const held = sum(steps, lengthOf);
    if (steps.length < 2) return (isNamed || source === "graph") && held >= LEAST_FILL * count;
    const fills = held >= LEAST_FILL * (steps[steps.length - 1].to - steps[0].from);
    return fills && (isNamed ? held >= count / 4 : held >= count / 2 && areAlike(sequence, steps));
  });
  const rank = ({ steps, isNamed }: Marking): number => (steps.length > 1 ? 2 : 0) + (isNamed ? 1 : 0);
  const [best] = fitting.sort((a, b) => rank(b) - rank(a) || a.steps.length - b.steps.length);
  if (!best) return null;
  const whole = [{ ...best.steps[0], from: 0, to: count }];
  return { ...best, steps: best.steps.length > 1 ? withLaunchesBetween(best.steps, count) : whole };
}

/** Whether ranges show repeats to be layers: one holds them with a head and a tail, or each is another numbered layer. */
export function areLayers(repeats: Stretch[], ranges: NamedStretch[]): boolean {
  const [from, to] = [repeats[0].from, repeats[repeats.length - 1].to];
  if (ranges.some((range) => range.from < from && range.to > to && !LOOP_NAME.test(range.name))) return true;
  const layers = outermost(ranges.filter(({ name }) => LAYER_NAME.exec(name)?.[1]));
  const numbers = repeats.slice(0, 8).flatMap((repeat) => {
    const first = layers.find((layer) => layer.from >= repeat.from && layer.from < repeat.to);
    return first && !repeat.isPartial ? LAYER_NAME.exec(first.name ?? "")?.[1] : [];
  });
  return numbers.length > 1 && new Set(numbers).size === numbers.length;
}
