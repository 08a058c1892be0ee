import { describe, expect, test } from "vitest";
import { alignCaptures, alignClocks, clocksResultSchema } from "../../src/clocks/index.ts";
import { PiecewiseMap } from "../../src/clocks/timer-fit/piecewise-map.ts";
import { seededRandom } from "../../src/numeric/index.ts";
import { alignPlanted, p99Error, withoutEarliest, withRows } from "./planted.ts";
import { alignPlantedCapture, plantCapture } from "./planted-capture.ts";

const SMALL = { domainSizes: [6, 6], smids: "contiguous", grid: [96, 1, 1] };
const TWO_SMS = { domainSizes: [2] };

describe("a fit's result", { timeout: 60_000 }, () => {
  test("has whole nanoseconds, and errors and rates for each domain", () => {
    const { aligned, result } = alignPlanted(SMALL);
    expect([aligned.end.every(Number.isInteger), result.sampled]).toEqual([true, false]);
    // A launch this short has no room for a second span of rates that is not mostly noise.
    expect(result.domains.map(({ error, rateSeries }) => [error.p99 < 50, rateSeries.length < 5])).toEqual([
      [true, true],
      [true, true],
    ]);
  });

  test("says that its errors rest on a sample, though the fit took every block", () => {
    expect(alignPlanted({ ...SMALL, grid: [1500, 1, 1] }).result.sampled).toBe(true);
  });

  test("says that the fit rests on a sample, though a small launch's errors do not", () => {
    const { views } = alignPlantedCapture([{ grid: [4, 1, 1] }, { at: 1e5, grid: [21_000, 1, 1] }], TWO_SMS);
    expect(views[0].result.sampled).toBe(true);
  });

  test("has the rate up to a domain's last end, where its lowest SM is taken away", () => {
    const launch = { grid: [400, 1, 1], keep: (sm, ns) => sm > 0 || ns < 1000 };
    const [{ result, aligned }] = alignPlantedCapture([launch], { domainSizes: [6] }).views;
    expect(result.domains[0].rateSeries.at(-1).time).toBeGreaterThan(0.8 * aligned.start.at(-1));
  });

  test("among many launches, has detail for the large ones only, and no rate for a single stamp", () => {
    const small = Array.from({ length: 100 }, (_, index) => ({ at: index * 1e5, grid: [4, 1, 1] }));
    const launches = [...small, { at: 1e7, grid: [1, 1, 1], ends: false }, { at: 1.1e7, grid: [1000, 1, 1] }];
    const { views } = alignPlantedCapture(launches, TWO_SMS);
    const [first, lone, large] = [0, 100, 101].map((index) => views[index].result);
    expect([first.domains[0].error, first.sampled, lone.domains[0].rateMHz]).toEqual([null, false, null]);
    expect([first, large].map(({ domains }) => domains[0].rateSeries.length > 0)).toEqual([false, true]);
    expect(large.domains[0].error.p99).toBeLessThan(100);
  });

  test("is plain JSON where a domain ran one block, and another block ends on an SM that began none", () => {
    const { result, codes } = alignPlanted({ ...SMALL, grid: [24_000, 1, 1], timerTickNs: 1024 }, (trace) => {
      const rows = [...trace.cell.keys()].filter((row) => trace.smid[row] < 6 || row === trace.smid.indexOf(6));
      const kept = { ...withRows(trace, rows), cell: Uint32Array.from(rows.keys()), grid: [rows.length, 1, 1] };
      return { ...kept, smidEnd: kept.smid.map((sm, row) => (row % 50 === 49 ? 7 : sm)) };
    });
    expect(clocksResultSchema.parse(JSON.parse(JSON.stringify(result))).domains[1].error).toBeNull();
    expect(codes).toContain("block-changed-sm");
  });

  test("averages out the noise between a block's two readings", () => {
    const random = seededRandom(1);
    const noisy = (column) => column.map((ns) => ns + Math.round(120 * random()));
    const run = alignPlanted({ ...SMALL, grid: [600, 1, 1], timerTickNs: 1 }, ({ globalClock, ...trace }) => ({
      ...trace,
      globalClock: { ...globalClock, start: noisy(globalClock.start), end: noisy(globalClock.end) },
    }));
    expect(p99Error(run)).toBeLessThan(55);
  });

  test("keeps its map rising where the fitted times do not", () => {
    const map = new PiecewiseMap({ cycles: [0, 4000, 8000], times: [0, 2000, 1000], deviations: [1, 1, 1] }, 2, 1);
    expect(map.timeAt(8000)).toBeGreaterThan(map.timeAt(4000));
  });
});

describe("the first wave", () => {
  const waveOf = (...launch) => alignPlanted(...launch).result.firstWave.blocks;

  test("among starts with no pause is one load of each SM", () => {
    expect(waveOf({ ...SMALL, ends: false, runtimeNs: 2000, dispatchJitterNs: 1500 })).toBe(24);
  });

  test("keeps a slot that another launch freed long before", () => {
    const earlier = {
      grid: [12, 1, 1],
      runtimeNs: 5000,
      runtimeSpread: 0,
      warp: (ns, domain) => ns * (1 + 9 * domain),
    };
    const { views } = alignPlantedCapture([earlier, { at: 30_000, grid: [12, 1, 1] }], { domainSizes: [6, 6] });
    expect(views[1].result.firstWave.blocks).toBe(12);
  });
});

describe("warnings", () => {
  test.each([
    ["last-wave", { clocks: "per-sm" }, true],
    ["first-wave", { clocks: "per-sm", ends: false }, true],
    ["piecewise", {}, false],
  ])("of a lost first wave doubt the offsets unless the timer gave them (%s)", (method, options, doubts) => {
    const { result, warnings } = alignClocks(alignPlanted({ ...SMALL, ...options }, withoutEarliest(0.4)).trace);
    expect([result.method, /offsets are doubtful/.test(warnings.at(-1).message)]).toEqual([method, doubts]);
  });

  test.each([
    ["one block", [1], false],
    ["a few blocks", [4], true],
    ["a few blocks among other launches", [4, 4], false],
    ["more blocks than SMs among other launches", [24, 4], true],
  ])("of tied stamps, for %s", (_, sizes, warns) => {
    const launches = sizes.map((blocks, index) => ({ at: index * 1e5, grid: [blocks, 1, 1] }));
    const { codes } = alignPlantedCapture(launches, { clocks: "global", tick: 1024, domainSizes: [6, 6] });
    expect(codes).toEqual(warns ? ["tied-stamps"] : []);
  });

  test("of clocks that disagree need more than one stamp", () => {
    const launches = [{ grid: [1, 1, 1], ends: false }];
    expect(alignPlantedCapture(launches).codes).toEqual([]);
  });

  test("of a supplied map need domains to compare it with", () => {
    expect(alignClocks(alignPlanted({ ...SMALL, clocks: "global" }).trace, { gpcMap: [[0, 1]] }).warnings).toEqual([]);
  });

  test("of a domain that is taken away come with clusters too, and leave it a domain", () => {
    const run = alignPlanted(
      { ...SMALL, grid: [960, 1, 1], clocks: "per-sm", offsetCycles: 30_000 },
      (trace, truth) => {
        const taken = truth.domains[truth.offsetCycles.findIndex((offset) => offset > 0)];
        const rows = [...trace.cell.keys()].filter((row) => row < 200 || !taken.includes(trace.smid[row]));
        const cell = Uint32Array.from(rows.keys());
        return { ...withRows(trace, rows), cell, cluster: cell, grid: [rows.length, 1, 1] };
      },
    );
    expect([run.domains, run.codes]).toEqual([run.truth.domains, ["domains-disagree"]]);
  });
});

describe("clusters in one launch", () => {
  function confirmations(clusteredBlocks, clusterOf) {
    const launches = [
      { grid: [clusteredBlocks, 1, 1], placement: "rising" },
      { at: 1e5, grid: [24, 1, 1] },
    ];
    const [first, second] = plantCapture(
      launches.map((own) => ({ ...own, smids: "contiguous" })),
      { domainSizes: [8, 4] },
    ).traces;
    const aligned = alignCaptures([{ ...first, cluster: Uint32Array.from(first.smid, clusterOf) }, second]);
    return aligned.launches.map(({ result }) => result.gpcs.confirmedBy);
  }

  test("confirm the domains for all launches, if they cover the device", () => {
    expect(confirmations(12, (sm) => sm >> 3)).toEqual(["clusters", "clusters"]);
    expect(confirmations(8, (sm) => sm >> 3)).toEqual(["clusters", null]);
  });

  test("confirm nothing if they join under half of a domain", () => {
    expect(confirmations(12, (sm) => (sm < 3 ? 0 : Math.min(sm, 8)))).toEqual([null, null]);
  });
});
