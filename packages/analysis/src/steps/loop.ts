import { range } from "d3-array";
import { median } from "../numeric/index.ts";
import { durationPeriod } from "./duration-period.ts";
import { lastRepeat, longestRepeat, type Repeat } from "./exact-repeat.ts";
import { looseRepeat } from "./loose-repeat.ts";
import { lengthOf, type Sequence, type Stretch } from "./model.ts";
import { kernelTimeOf, likeness } from "./sequence.ts";
import { allowingSwaps } from "./swapped-kernels.ts";

/** A stretch that repeats, and the launches in it that stand at the same place of each pass. */
interface Loop extends Repeat {
  marks: number[];
}

/** A looser kind of repeat replaces a stricter one only where it is longer by this share of all launches. */
const LEAST_GAIN = 0.1;
/** A gap this many times any other is where the host ends one thing and begins the next. */
const PAUSE_FACTOR = 4;
/** A loop takes this share of the kernel time, or else ends the recording, with a pause or this share of its launches. */
const LEAST_SHARE = 0.6;
const LEAST_SHARE_AT_END = 0.4;
/** No model has more layers. */
const MOST_LAYERS = 130;
/** Gaps are taken from this many passes. */
const SAMPLED_PASSES = 15;

function exactLoop(sequence: Sequence, exact: Repeat | null): Loop | null {
  if (!exact) return null;
  const repeat = allowingSwaps(sequence.kernel, exact);
  const { from, to } = repeat;
  const passes = range(from, to - repeat.period + 1, repeat.period);
  const times = passes.map((first) => kernelTimeOf(sequence, { from: first, to: first + repeat.period }));
  const period = repeat.period * durationPeriod(times);
  return { from, to, period, marks: range(from, to, period) };
}

function looseLoop({ kernel }: Sequence): Loop | null {
  const repeat = looseRepeat(kernel);
  if (!repeat) return null;
  const { marks, period } = repeat;
  // The loop reaches past the outer marks for as long as launches match those a pass further in.
  let [from, to] = [marks[0], marks[marks.length - 1]];
  const [first, last] = [marks[1] - from, to - marks[marks.length - 2]];
  const reaches = (outer: Stretch, shift: number): boolean =>
    lengthOf(outer) <= 1.1 * period &&
    likeness(kernel, outer, { from: outer.from + shift, to: outer.to + shift }) >= 0.8;
  if (reaches({ from: 0, to: from }, first)) from = 0;
  if (reaches({ from: to, to: kernel.length }, -last)) to = kernel.length;
  while (from > 0 && marks[0] - from < first - 1 && kernel[from - 1] === kernel[from - 1 + first]) from--;
  while (to < kernel.length && to - marks[marks.length - 1] < last && kernel[to] === kernel[to - last]) to++;
  return { from, to, period, marks };
}

/** By kernel and grid; else by kernel alone, as grids can grow with the input; else by passes that are only alike. */
function longestLoop(sequence: Sequence): Loop | null {
  const count = sequence.kernel.length;
  let best = exactLoop(sequence, longestRepeat(sequence.call));
  for (const find of [
    (): Loop | null => exactLoop(sequence, longestRepeat(sequence.kernel)),
    (): Loop | null => looseLoop(sequence),
  ]) {
    const toBeat = best ? lengthOf(best) + LEAST_GAIN * count : 0;
    const loop = toBeat < count ? find() : null;
    // A period of 1 is no loop: one kernel on changing grids is a sweep over sizes, not repeated work.
    if (loop && loop.period > 1 && lengthOf(loop) > toBeat) best = loop;
  }
  return best;
}

const gapBefore = ({ start, end }: Sequence, launch: number): number => Math.max(0, start[launch] - end[launch - 1]);

/** The usual gap before the launch at each distance from a mark. */
function usualGaps(sequence: Sequence, { marks, period, from, to }: Loop): number[] {
  const sample = marks.slice(-SAMPLED_PASSES);
  return range(period).map((offset) => {
    const launches = sample.map((mark) => mark + offset).filter((launch) => launch > from && launch < to);
    return median(launches.map((launch) => gapBefore(sequence, launch))) || 0;
  });
}

/**
 * Layers between an embedding and a head repeat just as steps between set-up and tear-down do. What tells them apart
 * is the host: it pauses before or after a loop, or once in each pass, and goes from layer to layer without a pause.
 */
function isProgramLoop(sequence: Sequence, loop: Loop, longestGap: number, pausesEachPass: boolean): boolean {
  const count = sequence.kernel.length;
  const all = { from: 0, to: count };
  const isPause = (launch: number): boolean => gapBefore(sequence, launch) > PAUSE_FACTOR * longestGap;
  // Set-up may end with a kernel that the loop has too, so the pause can lie a little inside the repeat.
  const pausesBefore = range(Math.max(1, loop.from), loop.from + Math.min(loop.period, 3)).some(isPause);
  const timeShare = kernelTimeOf(sequence, loop) / kernelTimeOf(sequence, all);
  const share = Number.isNaN(timeShare) ? lengthOf(loop) / count : timeShare;
  const isMuch = lengthOf(loop) >= LEAST_SHARE_AT_END * count;
  if (share < LEAST_SHARE)
    return loop.to === count && loop.marks.length >= 3 && (pausesBefore || pausesEachPass || isMuch);
  if (loop.marks.length < 3 && lengthOf(loop) < 0.9 * count && !pausesBefore) return false;
  if (loop.from === 0 || loop.to === count || loop.period === 1 || loop.marks.length > MOST_LAYERS) return true;
  return pausesEachPass || pausesBefore || isPause(loop.to);
}

/** Cuts the loop `offset` launches after each mark. What is left at either end is a partial step, or a whole one. */
function cut({ marks, period, from, to }: Loop, offset: number): Stretch[] {
  // Passes that differ in length stay in line best when counted from the nearer mark.
  const shift = offset > period / 2 ? offset - period : offset;
  const extended = [marks[0] - period, ...marks, marks[marks.length - 1] + period];
  const inner = extended.map((mark) => mark + shift).filter((at) => at > from && at < to);
  const cuts = [from, ...new Set(inner), to];
  return cuts.slice(1).map((end, k) => {
    const isOuter = k === 0 || end === to;
    return { from: cuts[k], to: end, isPartial: isOuter && end - cuts[k] < period };
  });
}

/** Passes follow each other. The same kernels on several streams at once are one pass. */
function runTogether({ start, end }: Sequence, { marks, period, to }: Loop): boolean {
  const firsts = marks.filter((mark) => mark + period < to).slice(-SAMPLED_PASSES);
  const isEarly = (first: number): boolean => start[first + period] < (start[first] + end[first + period - 1]) / 2;
  return firsts.filter(isEarly).length > firsts.length / 2;
}

function stepsOf(sequence: Sequence, loop: Loop | null): Stretch[] | null {
  if (!loop || runTogether(sequence, loop)) return null;
  const gaps = usualGaps(sequence, loop);
  const [longest, second] = Float64Array.from(gaps).sort().reverse();
  const pausesEachPass = longest > PAUSE_FACTOR * second;
  if (!isProgramLoop(sequence, loop, longest, pausesEachPass)) return null;
  // A step begins after the host's pause. With none, or where whole passes fill the recording, it begins with the loop.
  const isFilled = lengthOf(loop) === sequence.kernel.length && lengthOf(loop) % loop.period === 0;
  const loopStart = (((loop.from - loop.marks[0]) % loop.period) + loop.period) % loop.period;
  return cut(loop, pausesEachPass && !isFilled ? gaps.indexOf(longest) : loopStart);
}

/** The steps that the repeating sequence of launches shows, or none. */
export function stepsOfSequence(sequence: Sequence): Stretch[] {
  return (
    stepsOf(sequence, longestLoop(sequence)) ?? stepsOf(sequence, exactLoop(sequence, lastRepeat(sequence.call))) ?? []
  );
}
