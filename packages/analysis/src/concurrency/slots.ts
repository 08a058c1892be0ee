import type { AlignedTrace } from "@gridtrace/trace";
import { inChunks } from "../numeric/index.ts";
import type { Lifetimes } from "./timed-trace.ts";

/** In `Slots.predecessor`: the row was the first in its slot. */
const OPENED_SLOT = -1;
/** In `Slots.predecessor`: the row has zero length, and its SM had no free slot to show it in. */
const NO_SLOT = -2;
const HIGHEST_SLOT = 0xffff;

interface SmSlots {
  smid: number;
  blocks: number;
  busy: number;
  /** The latest row of each slot, as a binary heap with the earliest end on top. Its length is the SM's peak. */
  lastRows: number[];
}

export interface Slots {
  /** By rising smid. */
  sms: SmSlots[];
  /** The row that had this row's slot before it, or a negative mark. */
  predecessor: Int32Array;
  /** How many rows have a predecessor, and the sum of their delays after it. */
  refills: number;
  timeBetweenBlocks: number;
  /** The sum of the slots' first starts. */
  timeBeforeBlocks: number;
}

/**
 * A dump does not record slots, so they are reconstructed: a block takes the slot of its SM that has been free
 * longest, and opens a new one only if none is free. An SM thus gets as many slots as its peak residency.
 */
export function fillSlots({ start, end, count }: Lifetimes, smid: Uint16Array): Slots {
  const bySmid: (SmSlots | undefined)[] = [];
  const predecessor = new Int32Array(count);
  const slots: Slots = { sms: [], predecessor, refills: 0, timeBetweenBlocks: 0, timeBeforeBlocks: 0 };
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) {
      const sm = bySmid[smid[row]] ?? addSm(bySmid, smid[row]);
      const heap = sm.lastRows;
      const from = start[row];
      const runtime = end[row] - from;
      const delay = heap.length > 0 ? from - end[heap[0]] : -1;
      sm.blocks++;
      if (runtime > 0) sm.busy += runtime;
      if (runtime >= 0 && delay >= 0) {
        predecessor[row] = heap[0];
        slots.refills++;
        slots.timeBetweenBlocks += delay;
        replaceTop(heap, row, end);
      } else if (runtime > 0) {
        predecessor[row] = OPENED_SLOT;
        slots.timeBeforeBlocks += from;
        insert(heap, row, end);
      } else {
        predecessor[row] = NO_SLOT;
      }
    }
  });
  slots.sms = bySmid.filter((sm) => sm !== undefined);
  return slots;
}

/**
 * For each row, its slot within its SM, from 0: rows of one SM and slot never overlap.
 * A dump without smid counts as one SM, and in one without ends every slot is 0.
 */
export function assignSlots(aligned: Pick<AlignedTrace, "start" | "end" | "smid" | "count">): Uint16Array {
  const slot = new Uint16Array(aligned.count);
  const { end } = aligned;
  if (end === null) return slot;
  const smid = aligned.smid ?? new Uint16Array(aligned.count);
  const { predecessor, sms } = fillSlots({ ...aligned, end }, smid);
  const opened = new Uint32Array((sms.at(-1)?.smid ?? 0) + 1);
  for (let row = 0; row < aligned.count; row++) {
    if (predecessor[row] >= 0) slot[row] = slot[predecessor[row]];
    else if (predecessor[row] === OPENED_SLOT) slot[row] = Math.min(HIGHEST_SLOT, opened[smid[row]]++);
  }
  return slot;
}

function addSm(bySmid: (SmSlots | undefined)[], smid: number): SmSlots {
  const sm: SmSlots = { smid, blocks: 0, busy: 0, lastRows: [] };
  bySmid[smid] = sm;
  return sm;
}

function insert(heap: number[], row: number, end: Float64Array): void {
  let place = heap.length;
  while (place > 0 && end[heap[(place - 1) >> 1]] > end[row]) {
    heap[place] = heap[(place - 1) >> 1];
    place = (place - 1) >> 1;
  }
  heap[place] = row;
}

function replaceTop(heap: number[], row: number, end: Float64Array): void {
  let place = 0;
  for (let child = 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && end[heap[child + 1]] < end[heap[child]]) child++;
    if (end[heap[child]] >= end[row]) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = row;
}
