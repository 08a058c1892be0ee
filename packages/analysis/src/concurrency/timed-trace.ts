import type { AlignedTrace } from "@gridtrace/trace";

/** A launch that recorded its blocks' ends. */
export type TimedTrace = AlignedTrace & { end: Float64Array };

/** Blocks in order of start, of one launch or of several. */
export type Lifetimes = Pick<TimedTrace, "start" | "end" | "count">;

export function hasEnds(aligned: AlignedTrace): aligned is TimedTrace {
  return aligned.end !== null;
}

/** Whether times on different SMs can be compared. */
export function hasCommonTime(aligned: AlignedTrace): boolean {
  return Number.isFinite(aligned.resolution.acrossDomains);
}

/** Whether two blocks share an instant. A block of zero length shares none. */
export function overlaps(start: number, end: number, otherStart: number, otherEnd: number): boolean {
  return start < otherEnd && otherStart < end && start < end && otherStart < otherEnd;
}
