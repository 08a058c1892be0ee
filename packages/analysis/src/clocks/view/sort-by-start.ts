import { hash32, inChunks, sortKeys } from "../../numeric/index.ts";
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
  const { start: startReadings, end: endReadings } = clocks.readings;
  const { count, cell, smid, smidEnd } = clocks.launch.trace;
  const timeOf = timeOfReadings(clocks);
  const times = new Float64Array(count);
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) times[row] = timeOf(startReadings[row], smid ? smid[row] : 0);
  });
  const { keys: start, order: sourceRow } = sortKeys(times, (row) => hash32(cell[row]));

  // The ends reuse the unsorted starts' memory, and are mapped in order of time, which keeps each map on one piece.
  const [sortedCell, sortedSmid, endSms] = [new Uint32Array(count), smid && new Uint16Array(count), smidEnd ?? smid];
  const zero = start[0];
  const found = { backwards: 0, length: start[count - 1] - zero };
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) {
      const source = sourceRow[row];
      start[row] -= zero;
      sortedCell[row] = cell[source];
      if (smid && sortedSmid) sortedSmid[row] = smid[source];
      if (!endReadings) continue;
      const end = timeOf(endReadings[source], endSms ? endSms[source] : 0) - zero;
      times[row] = end;
      if (end > found.length) found.length = end;
      if (end >= start[row]) continue;
      times[row] = start[row];
      found.backwards++;
    }
  });
  const end = endReadings && times;
  return { start, end, sourceRow, cell: sortedCell, smid: sortedSmid, zero: zero + clocks.timeShift, ...found };
}

/** Stamps come nearly in order, so the next one is mostly on the same piece of its map as the last. */
function timeOfReadings({ maps, mapOfSm, readingShift }: LaunchClocks): (stamp: number, sm: number) => number {
  const all = [UNKNOWN_COUNTER, ...maps];
  const pieces = all.map(() => new Piece());
  return (stamp, sm): number => {
    const map = 1 + (mapOfSm ? (mapOfSm[sm] ?? -1) : 0);
    const piece = pieces[map];
    const reading = stamp + readingShift;
    if (!(reading >= piece.from && reading < piece.to)) all[map].findPiece(reading, piece);
    const time = piece.time + (reading - piece.reference) * piece.pace;
    return piece.whole === true ? Math.floor(time + 0.5) : time;
  };
}
