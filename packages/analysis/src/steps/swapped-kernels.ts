// While a decoder's cache grows, cuBLAS picks its kernels by how the length is aligned. The launches then repeat exactly
// only every few tokens, though each token is a step.
import { max, range, sum } from "d3-array";
import type { Repeat } from "./exact-repeat.ts";

/** More launches in a row than this are other work, such as a model's head among its layers. */
const MOST_SWAPPED_IN_A_ROW = 2;
/** Each layer swaps. Fewer are a short head, or none at all where grids told the passes apart. */
const LEAST_SWAPS = 3;
/** Of any one pass. */
const MOST_SWAPPED_SHARE = 0.1;

/** How many launches from `first` on, in that direction, equal those a pass behind them but for swaps. */
function reach(kernel: Int32Array, first: number, direction: 1 | -1, period: number): number {
  let length = 0;
  for (let walked = 0; walked - length <= MOST_SWAPPED_IN_A_ROW; walked++) {
    const at = first + direction * walked;
    if (at < 0 || at >= kernel.length) return walked;
    if (kernel[at] === kernel[at - direction * period]) length = walked + 1;
  }
  return length;
}

/** The repeat's shortest passes that differ only in a few swapped kernels, as far as they go; or else the repeat itself. */
export function allowingSwaps(kernel: Int32Array, repeat: Repeat): Repeat {
  const endWith = (period: number): number => repeat.from + period + reach(kernel, repeat.from + period, 1, period);
  const period = range(1, Math.floor(repeat.period / 2) + 1).find(
    (length) => repeat.period % length === 0 && endWith(length) >= repeat.to - MOST_SWAPPED_IN_A_ROW,
  );
  if (!period) return repeat;
  const swapsAfter = (first: number): number =>
    sum(kernel.subarray(first, first + period), (id, k) => Number(id !== kernel[first + period + k]));
  const swaps = max(range(repeat.from, repeat.from + repeat.period, period), swapsAfter) ?? 0;
  if (swaps < LEAST_SWAPS || swaps > MOST_SWAPPED_SHARE * period) return repeat;
  return { from: repeat.from - reach(kernel, repeat.from - 1, -1, period), to: endWith(period), period };
}
