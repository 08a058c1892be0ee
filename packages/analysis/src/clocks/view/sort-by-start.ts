import { gather } from "@gridtrace/trace";
import { hash32, sortKeys } from "../../numeric/index.ts";
import { type LaunchClocks, offsetMap, Piece } from "../launch-clocks.ts";

interface SortedTimes {
  start: Float64Array;
  end: Float64Array | null;
  sourceRow: Uint32Array;
  cell: Uint32Array;
  smid: Uint16Array | null;
  /** Blocks whose end lay before their start, and was moved up to it. */
  backwards: number;
  /** The earliest start, on the capture's axis. */
  zero: number;
  /** The latest end, or the latest start without ends, counted from `zero`. */
  length: number;
}

/** Puts every reading before the launch, so that an end read on it counts as backwards. */
const UNKNOWN_COUNTER = offsetMap(Infinity);

/** Maps every stamp to the time since the launch's earliest start, and sorts the rows by start. */
export function sortByStart(clocks: LaunchClocks): SortedTimes {
  const { readings, timeShift } = clocks;
  const { trace } = clocks.launch;
  const { count } = trace;
  const times = new Float64Array(count);
  mapReadings(readings.start, trace.smid, clocks, times);
  const { keys: start, order: sourceRow } = sortKeys(times, (row) => hash32(trace.cell[row]));
  const first = start[0];
  // The ends reuse the unsorted starts' memory, and are mapped in order of time, which keeps each map on one piece.
  const sorted = { cell: new Uint32Array(count), smid: trace.smid && new Uint16Array(count), end: readings.end && times };
  gatherBlocks({ cell: trace.cell, smid: trace.smid, end: readings.end }, sourceRow, sorted);
  const { cell, smid, end } = sorted;
  if (end) mapReadings(end, trace.smidEnd ? gather(trace.smidEnd, sourceRow) : smid, clocks, end);
  const { backwards, length } = countFrom(first, start, end);
  return { start, end, sourceRow, cell, smid, backwards, zero: first + timeShift, length };
}

function mapReadings(
  readings: Float64Array,
  smid: Uint16Array | null,
  { maps, mapOfSm, readingShift }: LaunchClocks,
  times: Float64Array,
): void {
  // Stamps come nearly in order, so the next one is mostly on the same piece as the last.
  const all = [UNKNOWN_COUNTER, ...maps];
  const pieces = all.map(() => new Piece());
  for (let row = 0; row < times.length; row++) {
    const map = 1 + (smid !== null && mapOfSm !== null ? (mapOfSm[smid[row]] ?? -1) : 0);
    const piece = pieces[map];
    const reading = readings[row] + readingShift;
    if (!(reading >= piece.from && reading < piece.to)) all[map].findPiece(reading, piece);
    const time = piece.time + (reading - piece.reference) * piece.pace;
    times[row] = piece.whole === true ? Math.floor(time + 0.5) : time;
  }
}

type Columns = Pick<SortedTimes, "cell" | "smid" | "end">;

/** One loop for the columns that most launches have. `gather` serves every type, and is slower for it. */
function gatherBlocks({ cell, smid, end }: Columns, rows: Uint32Array, sorted: Columns): void {
  const { cell: sortedCell, smid: sortedSmid, end: sortedEnd } = sorted;
  for (let row = 0; row < rows.length; row++) {
    const source = rows[row];
    sortedCell[row] = cell[source];
    if (smid !== null && sortedSmid !== null) sortedSmid[row] = smid[source];
    if (end !== null && sortedEnd !== null) sortedEnd[row] = end[source];
  }
}

/** Subtracts `zero` from the times, and lifts the ends that lie before their starts. */
function countFrom(zero: number, start: Float64Array, end: Float64Array | null): { backwards: number; length: number } {
  const found = { backwards: 0, length: start[start.length - 1] - zero };
  for (let row = 0; row < start.length; row++) {
    const from = start[row] - zero;
    start[row] = from;
    if (end === null) continue;
    const to = end[row] - zero;
    if (to < from) found.backwards++;
    if (to > found.length) found.length = to;
    end[row] = to < from ? from : to;
  }
  return found;
}
