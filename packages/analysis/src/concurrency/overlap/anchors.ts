import { type Dim3, gather } from "@gridtrace/trace";
import { spreadSample } from "../../numeric/index.ts";
import { cellLookup, type RowOfCell } from "../cell-lookup.ts";
import { overlaps, type TimedTrace } from "../timed-trace.ts";

/** A probability from this many anchors has a standard error of about 0.01 at most. */
const MOST_ANCHORS = 2048;

interface PairCount {
  pairs: number;
  overlapping: number;
}

export interface PairCounter {
  /** Of blocks that lie `distance` apart in linear index. */
  pairAtDistance(distance: number): PairCount;
  /** Of blocks at a signed offset, which must lead to a higher index. */
  pairAtOffset(offset: Dim3): PairCount;
}

/** The blocks from which pairs are formed: all of a small launch, and a seeded sample of a large one. */
export class Anchors implements PairCounter {
  readonly rows: Uint32Array;
  private readonly trace: TimedTrace;
  private readonly rowOf: RowOfCell;
  /** Copied out of the launch, where they lie too far apart for the cache. */
  private readonly own: Pick<TimedTrace, "cell" | "start" | "end">;
  private readonly x: Uint32Array;
  private readonly y: Uint32Array;

  constructor(trace: TimedTrace) {
    const [width, height] = trace.grid;
    this.trace = trace;
    this.rows = spreadSample(trace.count, MOST_ANCHORS);
    this.rowOf = cellLookup(trace.cell);
    const { rows } = this;
    this.own = { cell: gather(trace.cell, rows), start: gather(trace.start, rows), end: gather(trace.end, rows) };
    this.x = this.own.cell.map((cell) => cell % width);
    this.y = this.own.cell.map((cell) => Math.floor(cell / width) % height);
  }

  pairAtDistance(distance: number): PairCount {
    return this.pair(distance, 0, 0);
  }

  pairAtOffset([dx, dy, dz]: Dim3): PairCount {
    const [width, height] = this.trace.grid;
    return this.pair(dx + width * (dy + height * dz), dx, dy);
  }

  /** Leaves out the anchors that `dx` and `dy` take off the grid. The hottest loop on a small dump, so kept flat. */
  private pair(step: number, dx: number, dy: number): PairCount {
    const { rowOf, x, y } = this;
    const { start, end, grid } = this.trace;
    const { cell, start: ownStart, end: ownEnd } = this.own;
    const width = grid[0];
    const height = grid[1];
    let pairs = 0;
    let overlapping = 0;
    for (let k = 0; k < cell.length; k++) {
      if (x[k] + dx < 0 || x[k] + dx >= width || y[k] + dy < 0 || y[k] + dy >= height) continue;
      const other = rowOf(cell[k] + step);
      if (other < 0) continue;
      pairs++;
      if (overlaps(ownStart[k], ownEnd[k], start[other], end[other])) overlapping++;
    }
    return { pairs, overlapping };
  }
}
