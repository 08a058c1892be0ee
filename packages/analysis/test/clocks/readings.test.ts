import { describe, expect, test } from "vitest";
import { alignClocks } from "../../src/clocks/index.ts";
import { simulateLaunch } from "../../src/simulator/index.ts";
import { alignPlanted, withRows } from "./planted.ts";
import { alignPlantedCapture } from "./planted-capture.ts";

const TURN = 2 ** 32;
const { trace: template } = simulateLaunch({ grid: [1, 1, 1] });

/** A launch written out as [smid, start, end] rows. `clock` is the column that they are in. */
function written(clock, rows, fields = {}, more = {}) {
  const column = (Type, at) => (rows[0][at] === undefined ? null : Type.from(rows, (row) => row[at]));
  const unit = clock === "smClock" ? "cycles" : "ns";
  const stamps = { unit, origin: 0n, precision: 1, start: column(Float64Array, 1), end: column(Float64Array, 2) };
  return {
    ...template,
    count: rows.length,
    grid: [rows.length, 1, 1],
    cell: Uint32Array.from(rows.keys()),
    smid: column(Uint16Array, 0),
    smClock: null,
    globalClock: null,
    meta: { ...template.meta, settings: {} },
    [clock]: { ...stamps, ...fields },
    ...more,
  };
}

const times = (count, rowOf) => Array.from({ length: count }, (_, index) => rowOf(index));
const codesOf = (trace) => alignClocks(trace).warnings.map(({ code }) => code);

describe("the tick", () => {
  const tickOf = (starts, fields?) => {
    const rows = starts.map((start) => [0, 1e10 + start]);
    return alignClocks(written("globalClock", rows, fields)).result.tick;
  };
  const twice = (starts) => [...starts, ...starts];

  test.each([
    ["may be long, where many starts show it", times(40, (k) => 4096 * k), 4096],
    ["is not a few near steps", twice([0, 992, 2016, 3008, 9024]), 32],
    [
      "leaves out the steps that skip one",
      twice(times(20, (k) => 32 * Math.floor((1000 * k) / 32) + (k > 15 ? 640 : 0))),
      1024,
    ],
    ["is not the period of waves", twice(times(20, (k) => 32 * Math.floor((5000 * k) / 32))), 32],
  ])("%s", (_, starts, tick) => {
    expect(tickOf(starts)).toBe(tick);
  });

  test("is not matched with known ones in an unknown unit", () => {
    expect(tickOf([0, 4096, 8192, 20_480], { unit: "unknown" })).toBe(4096);
  });
});

describe("a wrap", () => {
  const acrossWrap = times(8, (k) => [0, (TURN - 4000 + 1000 * k) % TURN, (TURN - 3100 + 1000 * k) % TURN]);

  test.each([
    ["in rounded stamps", acrossWrap, { precision: 100 }],
    ["beside a reading above 32 bits", [...acrossWrap, [0, TURN + 9000, TURN + 9500]], {}],
    [
      "beside one below them",
      [
        [0, 100],
        [0, 2 ** 31 - 50],
        [0, -(2 ** 31) - 100],
        [0, -(2 ** 31) + 50],
      ],
      {},
    ],
    [
      "in counters that lie either side of it",
      [
        [0, 5000, 9000],
        [1, TURN - 9000, TURN - 5000],
      ],
      {},
    ],
    ["in pauses of about one length", times(6, (k) => [0, 3.3e8 + k * 7.2e8, 3.4e8 + k * 7.2e8]), {}],
    ["in pauses that are all alike", times(8, (k) => [0, 2e8 + k * 5.5e8, 2.1e8 + k * 5.5e8]), {}],
  ])("is not seen %s", (_, rows, fields) => {
    expect(codesOf(written("smClock", rows, fields))).not.toContain("clock-wrapped");
  });

  test("is seen between sparse starts, whose pauses run through it", () => {
    const rows = times(8, (k) => [0, (TURN - 3.5e8 + 1e8 * k) % TURN]);
    expect(codesOf(written("smClock", rows))).toEqual(["clock-wrapped"]);
  });

  test("is not made of an end just before its start", () => {
    const rows = times(8, (k) => [0, 1e9 + 1000 * k, 1e9 + 1000 * k + (k === 3 ? -20 : 900)]);
    expect(codesOf(written("smClock", rows))).toEqual(["end-before-start"]);
  });

  test("of a timer that went all the way round is refused", () => {
    const rows = times(6, (k) => [0, (k * 1e9) % TURN, ((k + 1) * 1e9) % TURN]);
    expect(() => alignClocks(written("globalClock", rows))).toThrow(/whole turn/);
  });
});

describe("blocks that each count from their own zero", () => {
  const isZeroed = (...launch) => alignClocks(written(...launch)).aligned.durationsOnly === true;
  const onFourSms = (count, startOf, runtime = 9000) => times(count, (k) => [k % 4, startOf(k), startOf(k) + runtime]);

  test.each([
    ["two blocks per SM, which can start together", onFourSms(8, () => 20), {}],
    ["a rebased wave that takes a while to hand out", onFourSms(32, (k) => 20 * k), {}],
    ["short blocks that follow one another", onFourSms(40, (k) => 20 + 100 * k, 300), {}],
    ["signed readings below zero", onFourSms(40, (k) => k), { origin: -1_000_000n }],
  ])("are not %s", (_, rows, fields) => {
    expect(isZeroed("smClock", rows, fields)).toBe(false);
  });

  test("may include one that takes no time, and have no first wave", () => {
    const { aligned } = alignClocks(written("smClock", [[0, 0, 0], ...onFourSms(40, () => 0)]));
    expect([aligned.durationsOnly, aligned.firstWave.includes(1)]).toEqual([true, false]);
  });

  test("must be more than a large GPU starts, where there is no smid", () => {
    const found = [100, 600].map((count) =>
      isZeroed(
        "globalClock",
        onFourSms(count, () => 32),
        {},
        { smid: null },
      ),
    );
    expect(found).toEqual([false, true]);
  });

  test("may do so on both clocks", () => {
    const rows = onFourSms(200, () => 0);
    expect(isZeroed("smClock", rows, {}, { globalClock: written("globalClock", rows).globalClock })).toBe(true);
  });
});

describe("a timer is no counter per SM", () => {
  /** The first `late` of the SMs run `count` blocks from `from` on, and the others as many from 0. */
  const rowsOf = (sms, late, from, runtime, count = 1, earlyCount = count) =>
    times(sms, (sm) =>
      times(sm < late ? count : earlyCount, (k) => {
        const start = 1e5 + (sm < late ? from : 0) + k * runtime;
        return [sm, start, start + runtime];
      }),
    ).flat();

  test.each([
    ["where it counts from 1970", rowsOf(20, 4, 1e6, 1000), { origin: 18n * 10n ** 17n }],
    ["for one SM that begins late", rowsOf(8, 1, 1e6, 1000), {}],
    ["for a delay of under two blocks", rowsOf(20, 4, 1.5e6, 1e6), {}],
    ["where the early SMs run on beside the late ones", rowsOf(20, 4, 1e6, 1e5, 1, 11), {}],
  ])("%s", (_, rows, fields) => {
    expect(codesOf(written("globalClock", rows, fields))).not.toContain("timer-is-per-sm");
  });

  test("unless its widest launch shows that it is", () => {
    const launches = [
      { grid: [1, 1, 1] },
      { at: 1e5, warp: (ns, domain) => ns + 1e6 * domain },
      { at: 9e6, grid: [1, 1, 1] },
    ];
    expect(alignPlantedCapture(launches, { clocks: "global", timerOrigin: 10n ** 12n }).codes).toContain(
      "timer-is-per-sm",
    );
  });
});

describe("a dump that is cut short keeps its first wave", () => {
  const firstHalf = (trace) => withRows(trace, [...trace.cell.keys()].slice(0, trace.count / 2));

  test.each([
    ["on one SM", { domainSizes: [1], grid: [20, 1, 1] }],
    ["where blocks are hardly longer than the jitter", { runtimeNs: 150, runtimeSpread: 0 }],
  ])("%s", (_, options) => {
    expect(alignPlanted({ clocks: "per-sm", ...options }, firstHalf).result.firstWave.lost).toBe(false);
  });

  test("on a fine timer, whose first starts differ by nanoseconds", () => {
    const options = { clocks: "global", timerTickNs: 1, domainSizes: [4], grid: [40, 1, 1] };
    expect(alignPlanted(options, firstHalf).result.firstWave.lost).toBe(false);
  });
});

describe("the resolution of a counter", () => {
  test("is some 32 cycles, by which blocks overtake each other", () => {
    expect(alignPlanted({ clocks: "per-sm" }).aligned.resolution.withinDomain).toBe(32);
  });

  test("in an unknown unit is held to the length of a block", () => {
    const rows = times(12, (k) => [
      k % 6,
      1e10 + 40 * (k % 6) + 1e5 * Math.floor(k / 6),
      1e10 + 9e4 + 1e5 * Math.floor(k / 6),
    ]);
    expect(alignClocks(written("smClock", rows, { unit: "unknown" })).aligned.resolution.withinDomain).toBe(32);
  });
});

describe("stamps that begin at 0", () => {
  test("were not zeroed for each SM where there is one SM", () => {
    expect(
      codesOf(
        written(
          "smClock",
          times(3, (k) => [0, 9000 * k, 9000 * k + 8000]),
        ),
      ),
    ).toEqual([]);
  });

  test("are trusted to half a percent of the launch", () => {
    const rows = times(8, (k) => [k % 4, 1e6 * (k >> 2), 1e6 * (k >> 2) + 999_001]);
    expect(alignClocks(written("smClock", rows)).aligned.resolution.withinDomain).toBeCloseTo(5282);
  });
});
