// What every method of alignment hands on: for each launch, how its readings become time on its capture's axis.
import type { Resolution, Stamps, TimeUnit, Warning } from "@gridtrace/trace";
import type { Launch } from "./readings/launch.ts";
import type { AlignmentError, ClockDomain, ClocksResult } from "./result.ts";

/** Turns a reading of one clock into time. Never falls as the reading rises. */
export interface ClockMap {
  /** Makes `piece` the straight piece that holds a reading, so that a million readings need not each be looked up. */
  findPiece(reading: number, piece: Piece): void;
}

/** For readings in [from, to), the time is `time + (reading - reference) * pace`, rounded if `whole`. A new one holds none. */
export class Piece {
  from = Number.NaN;
  to = Number.NaN;
  reference = Number.NaN;
  time = Number.NaN;
  pace = Number.NaN;
  whole = false;
}

/** Subtracts a constant, and nothing else. */
export function offsetMap(offset: number): ClockMap {
  const all: Piece = { from: -Infinity, to: Infinity, reference: offset, time: 0, pace: 1, whole: false };
  return { findPiece: (_, piece): void => void Object.assign(piece, all) };
}

/** A reading on an SM is at `maps[mapOfSm[sm]](reading + readingShift) + timeShift` on the capture's axis. */
export interface LaunchClocks {
  launch: Launch;
  method: ClocksResult["method"];
  unit: TimeUnit;
  readings: Stamps;
  readingShift: number;
  maps: ClockMap[];
  /** Null where all SMs share one map. An SM whose counter is unknown has -1, or no place. */
  mapOfSm: Int16Array | null;
  timeShift: number;
  /** Those that the launch ran on, by lowest smid. Empty where the readings are the global timer's. */
  domains: ClockDomain[];
  tick: number | null;
  resolution: Resolution;
  error: AlignmentError | null;
  fixedOffsetError: AlignmentError | null;
  sampled: boolean;
  firstWaveLost: boolean;
  assumptions: string[];
  warnings: Warning[];
}

/** Launches that were put on one axis. */
export interface CaptureClocks {
  domains: number[][];
  launches: LaunchClocks[];
  /** Why they share no axis with the launches that they were tried with. */
  separateBecause: string | null;
}
