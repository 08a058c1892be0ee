// Reads the sizes of bands and tiles off the pairs, so that no list of likely sizes is needed.
import type { Dim3 } from "@gridtrace/trace";
import type { OrderEvidence } from "../evidence/evidence.ts";
import type { Pairs } from "../evidence/pairs.ts";
import { AXES, type Orientation, orientedExtents } from "../orders/orientation.ts";

/** No tile or band is larger than CUDA lets a grid be in y or z. */
export const MAX_SIZE = 65_535;

/**
 * No pair runs backwards across a true cut, whatever happens inside the tiles. Weighting such pairs this heavily
 * finds the cuts along one axis before the other sizes are known.
 */
const BACKWARD_WEIGHT = 12;

/** The pairs' coordinates on the curve's own axes, in the order in which the curve would take them. */
interface OrientedPairs {
  count: number;
  extents: Dim3;
  weight: Uint8Array;
  first: Uint32Array[];
  second: Uint32Array[];
}

/**
 * The axes along which the launch runs downwards. Bands and tiles never step to a cell that is behind on every
 * axis, so this is the direction in which the fewest pairs do.
 */
export function fallingAxes(
  { coordinates }: OrderEvidence,
  { count, earlier, later, weight }: Pairs,
): Orientation["mirrored"] {
  const backwardPairs = new Uint32Array(2 ** AXES.length);
  for (let pair = 0; pair < count; pair++) {
    let rising = 0;
    let falling = 0;
    for (let axis = 0; axis < AXES.length; axis++) {
      const step = coordinates[axis][later[pair]] - coordinates[axis][earlier[pair]];
      if (step > 0) rising |= 1 << axis;
      if (step < 0) falling |= 1 << axis;
    }
    for (let mirrors = 0; mirrors < backwardPairs.length; mirrors++) {
      if ((rising & ~mirrors) === 0 && (falling & mirrors) === 0) backwardPairs[mirrors] += weight[pair];
    }
  }
  const mirrors = backwardPairs.indexOf(Math.min(...backwardPairs));
  return AXES.filter((_, axis) => mirrors & (1 << axis));
}

export interface FoundSizes {
  bandHeight: number;
  finishedHeight: number;
  tile: Dim3;
}

/**
 * The band height and the tile sizes that suit the pairs best in one orientation. Each step scores every size along
 * one axis with the others held. A band of G rows is a tile of 1 x G, so the height is exact; tiles are a local search.
 */
export function searchSizes(evidence: OrderEvidence, pairs: Pairs, orientation: Orientation): FoundSizes {
  const oriented = orientPairs(evidence, pairs, orientation);
  const improve = (tile: Dim3, axis: number, insideUnknown = false): Dim3 => {
    const [width, height, depth] = tile.with(
      axis,
      bestSize(spansAlong(oriented, tile, axis, insideUnknown), oriented.extents[axis]),
    );
    return [width, height, depth];
  };
  const slowestFirst = oriented.extents[2] > 1 ? [2, 1, 0] : [1, 0];
  const rough = slowestFirst.reduce<Dim3>((tile, axis) => improve(tile, axis, axis > 0), [1, 1, 1]);
  const refined = slowestFirst.reduce((tile, axis) => improve(tile, axis), rough);
  return { bandHeight: improve([1, 1, 1], 1)[1], finishedHeight: rough[1], tile: refined };
}

function orientPairs({ coordinates, grid }: OrderEvidence, pairs: Pairs, orientation: Orientation): OrientedPairs {
  const along = (blocks: Uint32Array): Uint32Array[] =>
    [...orientation.axes].map((name) => {
      const axis = "xyz".indexOf(name);
      const origin = orientation.mirrored.includes(AXES[axis]) ? grid[axis] - 1 : 0;
      const positions = new Uint32Array(blocks.length);
      for (let i = 0; i < blocks.length; i++) positions[i] = Math.abs(origin - coordinates[axis][blocks[i]]);
      return positions;
    });
  return {
    count: pairs.count,
    weight: pairs.weight,
    extents: orientedExtents(grid, orientation.axes),
    first: along(orientation.reversed ? pairs.later : pairs.earlier),
    second: along(orientation.reversed ? pairs.earlier : pairs.later),
  };
}

/** The pairs whose predicted order depends on whether a cut along `axis` separates them. With the order inside a tile unknown, any may. */
function spansAlong(
  { count, first, second, weight }: OrientedPairs,
  tile: Dim3,
  axis: number,
  insideUnknown: boolean,
): Spans {
  const spans: Spans = { low: [], high: [], weight: [] };
  for (let pair = 0; pair < count; pair++) {
    const from = first[axis][pair];
    const to = second[axis][pair];
    if (from === to) continue;
    let deciding = 2;
    let stepIfUncut = 0;
    for (; deciding >= 0 && stepIfUncut === 0; deciding--) {
      if (deciding === axis) continue;
      const size = tile[deciding];
      stepIfUncut = Math.floor(second[deciding][pair] / size) - Math.floor(first[deciding][pair] / size);
    }
    const partedBySlowerAxis = deciding >= axis;
    if (partedBySlowerAxis) continue;
    for (let inner = 2; inner >= 0 && stepIfUncut === 0; inner--)
      stepIfUncut = second[inner][pair] - first[inner][pair];
    if (!insideUnknown && stepIfUncut > 0 === to > from) continue;
    spans.low.push(Math.min(from, to));
    spans.high.push(Math.max(from, to));
    spans.weight.push(weight[pair] * (to > from ? 1 : insideUnknown ? -BACKWARD_WEIGHT : -1));
  }
  return spans;
}

/** Pairs of positions along one axis. Each gains its `weight` if a cut falls between the two. */
interface Spans {
  low: number[];
  high: number[];
  weight: number[];
}

/**
 * The size whose cuts (at size, 2 x size, ...) gain the most, out of every size from 1 to the extent; the smallest
 * where several do. A span longer than the size is always cut, and any other holds at most one cut, so one sweep
 * with a Fenwick tree of the shorter spans scores all sizes in O(n log n log n).
 */
export function bestSize({ low, high, weight }: Spans, extent: number): number {
  const limit = Math.min(extent, MAX_SIZE + 1);
  const firstOfLength = new Int32Array(limit + 1).fill(-1);
  const nextOfLength = new Int32Array(low.length);
  let longSpansGain = 0;
  for (let span = 0; span < low.length; span++) {
    if (high[span] >= limit) continue;
    nextOfLength[span] = firstOfLength[high[span] - low[span]];
    firstOfLength[high[span] - low[span]] = span;
    longSpansGain += weight[span];
  }

  const gainOfCut = new Float64Array(limit + 1);
  let best = 1;
  let bestGain = Number.NEGATIVE_INFINITY;
  for (let size = 1; size <= limit; size++) {
    for (let span = firstOfLength[size - 1]; span >= 0; span = nextOfLength[span]) {
      longSpansGain -= weight[span];
      for (let at = low[span] + 1; at <= limit; at += at & -at) gainOfCut[at] += weight[span];
      for (let at = high[span] + 1; at <= limit; at += at & -at) gainOfCut[at] -= weight[span];
    }
    let gain = longSpansGain;
    for (let cut = size; cut < limit; cut += size) {
      for (let at = cut; at > 0; at -= at & -at) gain += gainOfCut[at];
    }
    if (gain > bestGain) {
      best = size;
      bestGain = gain;
    }
  }
  return best === limit ? extent : best;
}
