import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { alignClocks, clocksResultSchema, describeClocks } from "../../src/clocks/index.ts";
import { readLaunches } from "../../src/clocks/readings/launch.ts";
import { seededRandom, shuffledIndices } from "../../src/numeric/index.ts";
import { simulateLaunch } from "../../src/simulator/index.ts";
import { forAll, launches, withRows } from "./planted.ts";

const recordings = fc.record({
  clocks: fc.constantFrom("both", "per-sm", "global"),
  timerTickNs: fc.constantFrom(32, 1024),
  ends: fc.boolean(),
  wrap32: fc.constantFrom("none", "signed"),
});

function expectSameWhenShuffled(trace) {
  const outcome = (input) => {
    const { aligned, result, warnings } = alignClocks(input);
    const { cell, start, end, firstWave } = aligned;
    const columns = [cell, start, end, firstWave].map((column) => column?.join());
    return JSON.stringify([result, warnings, columns]);
  };
  const same = outcome(withRows(trace, shuffledIndices(trace.count, seededRandom(5)))) === outcome(trace);
  expect(same).toBe(true);
}

describe("alignment", { timeout: 120_000 }, () => {
  test("does not depend on the order of the rows", () => {
    forAll([launches, recordings], 25, (options, recording) => {
      expectSameWhenShuffled(simulateLaunch({ ...options, ...recording }).trace);
    });
  });

  test("nor does it where it samples", () => {
    expectSameWhenShuffled(simulateLaunch({ grid: [200, 150, 1], timerTickNs: 1024 }).trace);
  });

  test("nor where several blocks of an SM share its first start and its last end", () => {
    const { trace } = simulateLaunch({ grid: [256, 1, 1], domainSizes: [8, 8], blocksPerSm: 4, dispatchJitterNs: 300 });
    const rounded = (column) => column.map((cycles) => 20_000 * Math.round(cycles / 20_000));
    const { start, end } = trace.smClock;
    const tied = { ...trace, smClock: { ...trace.smClock, start: rounded(start), end: rounded(end) } };
    const edgesOf = (own) => {
      const [{ firstRows, lastRows }] = readLaunches([own]);
      return [...firstRows, ...lastRows].map((row) => own.cell[row]);
    };
    expect(edgesOf(withRows(tied, shuffledIndices(256, seededRandom(5))))).toEqual(edgesOf(tied));
  });

  test("does not depend on the order under test", () => {
    const options = { grid: [64, 32, 1], timerTickNs: 1024, clocks: "per-sm" };
    const shuffled = simulateLaunch({ ...options, sequence: shuffledIndices(2048, seededRandom(1)) });
    expect(alignClocks(shuffled.trace).aligned.start).toEqual(alignClocks(simulateLaunch(options).trace).aligned.start);
  });

  test("gives sound columns and plain JSON for any few rows of any launch", () => {
    const fewRows = fc.uniqueArray(fc.nat({ max: 50 }), { minLength: 1, maxLength: 12 });
    const runtimes = fc.constantFrom(1, 700, 20_000, 1e8);
    forAll([launches, recordings, fewRows, runtimes], 300, (options, recording, rows, runtimeNs) => {
      const grid = [51, 1, 1];
      const trace = withRows(simulateLaunch({ ...options, ...recording, grid, runtimeNs }).trace, rows);
      const { aligned, result } = alignClocks(trace);
      expect(clocksResultSchema.parse(JSON.parse(JSON.stringify(result)))).toEqual(result);
      expect(describeClocks(result).join()).not.toMatch(/NaN|Infinity|undefined/);
      expect(aligned.start[0]).toBe(0);
      expect(aligned.start).toEqual(aligned.start.toSorted());
      expect(aligned.start.every((time, row) => Number.isFinite(time) && (aligned.end?.[row] ?? time) >= time)).toBe(
        true,
      );
    });
  });

  test("refuses an smid column that cannot be one", () => {
    const { trace } = simulateLaunch({ grid: [2000, 1, 1] });
    expect(() => alignClocks({ ...trace, smid: Uint16Array.from(trace.cell) })).toThrow(/2000 different values/);
  });
});
