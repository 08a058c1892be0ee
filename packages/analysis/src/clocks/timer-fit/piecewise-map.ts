import { countBelow } from "../../numeric/index.ts";
import type { ClockMap, Piece } from "../launch-clocks.ts";

/** Knots closer than this add nothing that the fit could know. */
const MIN_KNOT_NS = 250;
/** No piece takes less time per cycle than this share of the usual, which keeps the map strictly rising. */
const MIN_PACE = 0.05;

/** Fitted points by rising count, with the standard deviation of each time. */
type Points = Record<"cycles" | "times" | "deviations", ArrayLike<number>>;

/** A rising, piecewise linear map from one domain's cycles to global time, in whole nanoseconds. */
export class PiecewiseMap implements ClockMap {
  /** How many stretches of steady rate it was fitted in. */
  readonly stretches: number;
  private readonly cycles: Float64Array;
  private readonly times: Float64Array;
  private readonly deviations: Float64Array;
  /** Time per cycle after each knot. The first and the last piece go on at the usual rate. */
  private readonly paces: Float64Array;
  /** The last knot in or before each of a row of equal cells, so that a look-up searches one cell only. */
  private readonly guide: Uint32Array;
  private readonly cellsPerCycle: number;
  private readonly rate: number;

  constructor({ cycles, times, deviations }: Points, rate: number, stretches: number) {
    this.rate = rate;
    this.stretches = stretches;
    const knots = {
      cycles: [cycles[0] - MIN_KNOT_NS * rate, cycles[0]],
      times: [times[0] - MIN_KNOT_NS, times[0]],
      deviations: [deviations[0], deviations[0]],
    };
    for (let point = 1; point < cycles.length; point++) {
      const step = cycles[point] - knots.cycles[knots.cycles.length - 1];
      const before = knots.times[knots.times.length - 1];
      const endsBurst = point + 1 === cycles.length || times[point + 1] - times[point] >= MIN_KNOT_NS;
      if (step === 0 || (times[point] - before < MIN_KNOT_NS && !endsBurst)) continue;
      knots.times.push(Math.max(times[point], before + (MIN_PACE * step) / rate));
      knots.cycles.push(cycles[point]);
      knots.deviations.push(deviations[point]);
    }
    this.cycles = new Float64Array(knots.cycles);
    this.times = new Float64Array(knots.times);
    this.deviations = new Float64Array(knots.deviations);
    const last = this.cycles.length - 1;
    this.paces = this.times.map((time, knot) =>
      knot === last ? 1 / rate : (this.times[knot + 1] - time) / (this.cycles[knot + 1] - this.cycles[knot]),
    );
    this.cellsPerCycle = last / (this.cycles[last] - this.cycles[0]);
    this.guide = new Uint32Array(last + 1);
    for (let knot = 0; knot <= last; knot++) this.guide[this.cellOf(this.cycles[knot])] = knot;
    for (let cell = 1; cell <= last; cell++) this.guide[cell] = Math.max(this.guide[cell], this.guide[cell - 1]);
  }

  timeAt(cycles: number): number {
    const knot = this.knotBefore(cycles);
    return Math.floor(this.times[knot] + (cycles - this.cycles[knot]) * this.paces[knot] + 0.5);
  }

  findPiece(cycles: number, piece: Piece): void {
    const knot = this.knotBefore(cycles);
    piece.from = knot > 0 ? this.cycles[knot] : -Infinity;
    piece.to = knot + 1 < this.cycles.length ? this.cycles[knot + 1] : Infinity;
    piece.reference = this.cycles[knot];
    piece.time = this.times[knot];
    piece.pace = this.paces[knot];
    piece.whole = true;
  }

  /** The standard deviation that the fit gives itself near this count. */
  deviationAt(cycles: number): number {
    return this.deviations[this.knotBefore(cycles)];
  }

  /** The inverse of `timeAt`. */
  cyclesAt(time: number): number {
    const knot = Math.max(0, countBelow(this.times, time) - 1);
    return this.cycles[knot] + (time - this.times[knot]) / this.paces[knot];
  }

  /** A map through the same counts, at other times. */
  revised(timeOf: (cycles: number, time: number, deviation: number) => number): PiecewiseMap {
    const times = this.times.map((time, knot) => timeOf(this.cycles[knot], time, this.deviations[knot]));
    const points = {
      cycles: this.cycles.subarray(1),
      times: times.subarray(1),
      deviations: this.deviations.subarray(1),
    };
    return new PiecewiseMap(points, this.rate, this.stretches);
  }

  private cellOf(cycles: number): number {
    return Math.min(this.guide.length - 1, Math.max(0, (cycles - this.cycles[0]) * this.cellsPerCycle)) | 0;
  }

  private knotBefore(cycles: number): number {
    const cell = this.cellOf(cycles);
    const next = countBelow(this.cycles, cycles, cell > 0 ? this.guide[cell - 1] : 0, this.guide[cell] + 1);
    return this.cycles[next] === cycles ? next : Math.max(0, next - 1);
  }
}
