import { describe, expect, test } from "vitest";
import { alignCaptures } from "../../src/clocks/index.ts";
import { seededRandom } from "../../src/numeric/index.ts";
import {
  alignPlanted,
  firstWaveCells,
  p99Error,
  plantedFirstWave,
  shareMisordered,
  withoutEarliest,
  withRows,
} from "./planted.ts";
import { alignPlantedCapture, errorOnAxis, plantCapture, steps } from "./planted-capture.ts";

const perSm = (options, edit?) => alignPlanted({ clocks: "per-sm", ...options }, edit);

/** An edit of one clock's readings: `change(reading, row, trace, isEnd)`. */
function restamp(clock, change, fields = {}) {
  return (trace) => {
    const edit = (column, isEnd) => column?.map((reading, row) => change(reading, row, trace, isEnd)) ?? null;
    const stamps = trace[clock];
    return {
      ...trace,
      [clock]: { ...stamps, start: edit(stamps.start, false), end: edit(stamps.end, true), ...fields },
    };
  };
}

describe("the fit to the timer", { timeout: 120_000 }, () => {
  test("warns where the two clocks were not read together", () => {
    const random = seededRandom(1);
    const run = alignPlanted(
      {},
      restamp("globalClock", (ns) => ns + 32 * Math.floor(40 * random())),
    );
    expect(run.aligned.resolution.acrossDomains).toBeGreaterThan(p99Error(run));
    expect(shareMisordered(run)).toBeLessThan(1e-3);
  });

  test("says so where it is poor", () => {
    const random = seededRandom(1);
    const run = alignPlanted(
      {},
      restamp("globalClock", (ns) => ns + (random() < 0.1 ? 32 * Math.floor(300 * random()) : 0)),
    );
    expect(run.codes).toContain("poor-clock-fit");
  });

  test("keeps stamps that lie too far apart to help each other", () => {
    const run = alignPlanted({ grid: [300, 1, 1], runtimeNs: 1e9, timerTickNs: 1024 });
    expect([run.codes, p99Error(run) < 700]).toEqual([[], true]);
  });

  test("tells close counters apart in a sample, without a first wave", () => {
    const run = alignPlanted(
      { grid: [150_000, 1, 1], runtimeNs: 1e6, offsetCycles: 20_000, drift: 0 },
      withoutEarliest(0.1),
    );
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("passes over a stall in the very last pair", () => {
    const run = alignPlanted(
      { grid: [600, 1, 1], ends: false },
      restamp("globalClock", (ns, row) => ns + (row === 599 ? 9600 : 0)),
    );
    expect(run.aligned.start.at(-1) - run.truth.startNs[599]).toBeLessThan(100);
  });

  test("follows a rate that swings within the few stamps of a persistent kernel", () => {
    const cyclesBy = (ns) => 1.8 * ns + 2500 * Math.sin(ns / 9000);
    const launches = [0, 1, 2, 3].map((index) => ({
      at: index * 70_000,
      grid: [132, 1, 1],
      runtimeNs: 50_000,
      runtimeSpread: 0.3,
    }));
    expect(errorOnAxis(alignPlantedCapture(launches, { cyclesBy, tick: 1024 }))).toBeLessThan(800);
  });

  test("takes a larger sample where the rate moves too fast for the first", () => {
    const run = alignPlanted({ grid: [60_000, 1, 1], runtimeNs: 2e6, wander: 0.02, wanderPeriodNs: 3e6 });
    expect(p99Error(run)).toBeLessThan(300);
  });

  test("times short launches at the rate of a busy GPU, not of the idle one between them", () => {
    const starts = Array.from({ length: 40 }, (_, index) => index * 500_000);
    const cyclesBy = steps(
      ...starts.flatMap((at) => [
        [at, 1.8],
        [at + 4000, 0.3],
      ]),
    );
    const launches = starts.map((at) => ({
      at: at + 100,
      grid: [132, 1, 1],
      runtimeNs: 2200,
      runtimeSpread: 0.1,
      placement: "rising",
    }));
    const { views, captures, truths } = alignPlantedCapture(launches, { cyclesBy, tick: 1024 });
    const misses = views.map(
      ({ aligned, truth }) => aligned.end[0] - (truth.endNs[aligned.cell[0]] - truth.startNs[aligned.cell[0]]),
    );
    expect(Math.max(...misses.map(Math.abs))).toBeLessThan(300);
    expect(captures[0].device.domains).toEqual(truths[0].domains);
  });
});

describe("offsets from the first wave", { timeout: 120_000 }, () => {
  test("keep a slow TPC on its clock, among starts alone", () => {
    const run = perSm(
      { ends: false },
      restamp("smClock", (count, row, { smid }) => count + (smid[row] < 2 ? 3000 : 0)),
    );
    expect([run.domains, run.codes]).toEqual([run.truth.domains, []]);
  });

  test("do not call an SM late for a small share of a long block", () => {
    const edit = restamp("smClock", (count, row, { smid }) => count + (smid[row] === 0 ? 20_000 : 0));
    const run = perSm({ runtimeNs: 1e6, offsetCycles: 1e8 }, edit);
    expect([run.domains, run.codes]).toEqual([run.truth.domains, []]);
  });

  test("do not ask a persistent kernel's SMs to run out of work together", () => {
    const run = perSm({}, (trace, truth) => {
      const kept = [...trace.cell.keys()].filter((row) => row < 900 || !truth.domains[3].includes(trace.smid[row]));
      const tiles = withRows(trace, kept);
      return { ...tiles, grid: [kept.length, 1, 1], rowKind: "tile", block: Uint32Array.from(tiles.smid) };
    });
    expect(run.codes).toEqual([]);
  });

  test("nor those of one that follows another launch", () => {
    const early = { at: 1e5, grid: [2000, 1, 1], keep: (sm, ns) => ns < 50_000 || sm % 16 > 1 || sm >= 128 };
    const [first, tiles] = plantCapture([{}, early], { clocks: "per-sm" }).traces;
    const codesWith = (second) => alignCaptures([first, second]).launches[1].warnings.map(({ code }) => code);
    expect(codesWith(tiles)).toEqual(["domains-disagree"]);
    expect(codesWith({ ...tiles, rowKind: "tile", block: Uint32Array.from(tiles.smid) })).toEqual([]);
  });

  test("lift an SM that began after a 32-bit wrap with the others on its clock", () => {
    const wave = { domainSizes: [40], grid: [70, 1, 1], blocksPerSm: 1, runtimeSpread: 0, lateSms: 10 };
    const run = perSm(
      { ...wave, wrap32: "unsigned", refillDelayNs: 0, dispatchJitterNs: 0 },
      restamp("smClock", (count) => (count + 500) >>> 0),
    );
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("do not take one step of an unnamed coarse timer for two counters", () => {
    const wave = { clocks: "global", blocksPerSm: 1, timerTickNs: 1024, dispatchJitterNs: 1000 };
    const run = alignPlanted(wave, (trace) => ({
      ...trace,
      globalClock: null,
      smClock: { ...trace.globalClock, unit: "cycles" },
    }));
    expect(run.result.method).toBe("shared-clock");
  });

  test("hold for stamps in a coarse, unknown unit", () => {
    const edit = restamp("smClock", (count) => Math.round(count / 1000), { unit: "unknown" });
    const run = perSm({ runtimeNs: 1e6, offsetCycles: 5e5, grid: [264, 1, 1] }, edit);
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("allow for drift in stamps that were zeroed, even where it cannot be seen", () => {
    const zero = (trace, truth) => {
      const offsetOf = (row) => truth.offsetCycles[truth.domains.findIndex((sms) => sms.includes(trace.smid[row]))];
      const zeroed = restamp("smClock", (count, row) => count - offsetOf(row))(trace);
      return { ...zeroed, smClock: { ...zeroed.smClock, origin: BigInt(-Math.min(...zeroed.smClock.start)) } };
    };
    for (const options of [{ ends: false }, { drift: 0.03 }]) {
      const run = perSm({ runtimeNs: 100_000, ...options }, zero);
      expect(run.codes).toEqual(["zeroed-stamps"]);
      expect(shareMisordered(run)).toBeLessThan(5e-4);
    }
  });

  test("are measured anew by launches that begin while another holds a part of each SM", () => {
    const resident = { grid: [132, 1, 1], runtimeNs: 3e7, runtimeSpread: 0, placement: "rising" };
    const { views } = alignPlantedCapture([resident, { at: 2e7 }], { clocks: "per-sm" });
    expect(Math.max(...views[1].aligned.start.subarray(0, 264))).toBeLessThan(200);
  });

  test("are not needed where all SMs read one counter, whichever SMs a launch ran on", () => {
    const launches = [{ grid: [60, 1, 1] }, { at: 50_000, grid: [1, 1, 1], placement: "falling" }];
    const run = alignPlantedCapture(launches, { clocks: "per-sm", domainSizes: [132], drift: 0 });
    expect([run.captures.length, run.captures[0].device.domains.length]).toEqual([1, 1]);
  });
});

describe("a lost first wave", () => {
  test("shows in scattered first starts, where block 0 ran last", () => {
    const sequence = Uint32Array.from({ length: 2048 }, (_, place) => 2047 - place);
    expect(perSm({ sequence }, withoutEarliest(0.3)).result.firstWave.lost).toBe(true);
  });

  test("shows in the lack of block 0, where a later wave in lockstep looks like a first", () => {
    const run = perSm({ runtimeSpread: 0 }, (trace) => withRows(trace, [...trace.cell.keys()].slice(264)));
    expect(run.result.firstWave.lost).toBe(true);
  });

  test("leaves the domains in doubt too, where blocks are missing up to the end", () => {
    const device = { seed: 1630, domainSizes: [16, 16, 16, 16], drift: 0.02, offsetCycles: 3e6 };
    const launch = { grid: [192, 1, 1], runtimeNs: 8000, runtimeSpread: 0.7, lateSms: 1 };
    const { resolution } = perSm({ ...device, ...launch }, withoutEarliest(0.4)).aligned;
    expect(resolution.withinDomain).toBe(resolution.acrossDomains);
  });

  test("is not made of a few missing blocks", () => {
    expect(perSm({}, (trace) => withRows(trace, [...trace.cell.keys()].slice(3))).result.firstWave.lost).toBe(false);
  });

  test.each([1, 2, 3, 4])(
    "claims hardly any false order among counters that lie less than a block apart (seed %d)",
    (seed) => {
      for (const offsetCycles of [8000, 60_000]) {
        expect(shareMisordered(perSm({ seed, offsetCycles, blocksPerSm: 1 }, withoutEarliest(0.4)))).toBeLessThan(5e-4);
      }
    },
  );
});

describe("the first wave", () => {
  test("is not ended on all SMs by one block that returns at once", () => {
    const edit = (trace) => {
      const row = trace.globalClock.start.indexOf(Math.min(...trace.globalClock.start));
      return restamp("globalClock", (ns, at, _, isEnd) =>
        isEnd && at === row ? trace.globalClock.start[row] + 32 : ns,
      )(trace);
    };
    expect(alignPlanted({ clocks: "global", dispatchJitterNs: 500 }, edit).result.firstWave.blocks).toBeGreaterThan(
      260,
    );
  });

  test("is the first burst among starts alone, where the dump does not say how many blocks fit", () => {
    const run = perSm({ ends: false }, (trace) => ({ ...trace, meta: { ...trace.meta, settings: {} } }));
    expect(firstWaveCells(run.aligned)).toEqual(plantedFirstWave(run.truth));
  });

  test("comes late on SMs that a launch which began just after it holds, with no warning", () => {
    const held = (sm) => sm % 4 === 0;
    const launches = [
      { keep: (sm, ns) => !held(sm) || ns > 15_000 },
      { at: 200, grid: [132, 1, 1], placement: "rising", runtimeNs: 14_000, runtimeSpread: 0, keep: held },
    ];
    const run = alignPlantedCapture(launches);
    expect([run.codes, run.views[0].result.domains[0].lateSms.length > 0]).toEqual([[], true]);
  });
});

describe("a timer stays a timer", () => {
  const rebased = restamp("globalClock", (ns) => ns, { origin: 5000n });

  test("where short blocks end before the last SMs get their first", () => {
    const slowDispatch = restamp("globalClock", (ns, row) => ns + 32 * row, { origin: 5000n });
    const run = alignPlanted({ clocks: "global", grid: [132, 1, 1], blocksPerSm: 1, runtimeNs: 300 }, slowDispatch);
    expect(run.result.method).toBe("global-timer");
  });

  test("where the SMs that began first are taken away", () => {
    const launch = { grid: [4000, 1, 1], dispatchJitterNs: 0, keep: (sm, ns) => sm >= 16 || ns < 50_000 };
    expect(alignPlantedCapture([launch], { clocks: "global", timerOrigin: 5000n }).codes).toEqual([]);
  });

  test("in a dump of every 200th block", () => {
    const sparse = (trace) =>
      withRows(
        rebased(trace),
        [...trace.cell.keys()].filter((row) => row % 200 === 0),
      );
    expect(alignPlanted({ clocks: "global", grid: [16_000, 1, 1] }, sparse).result.method).toBe("global-timer");
  });

  test("and its tick is not the period of a few waves' starts", () => {
    const lockstep = { runtimeNs: 25_600, runtimeSpread: 0, refillDelayNs: 0, dispatchJitterNs: 0 };
    expect(alignPlanted({ ...lockstep, clocks: "global", ends: false, timerTickNs: 1024 }).result.tick).toBe(1024);
  });
});

describe("the order of launches", () => {
  test("is that of their numbers, however the rows were shuffled", () => {
    const { traces } = plantCapture([{}, { at: 5e6 }, { at: 9e6 }], { clocks: "per-sm" });
    expect(alignCaptures(traces.toReversed()).captures).toHaveLength(1);
  });

  test("parts those whose counters were each set to one value, though the timer runs on", () => {
    const [first, second] = plantCapture([{}, { at: 200_000 }]).traces;
    const reset = { ...second, smClock: { ...second.smClock, origin: first.smClock.origin + 1000n } };
    expect(alignCaptures([first, reset]).captures).toHaveLength(2);
  });
});

describe("hard launches, each of which needs one rule", () => {
  const [small, even, uneven] = [
    [10, 10, 8],
    [16, 16, 16, 16],
    [6, 8, 14, 6, 10],
  ];
  const coarse = { clocks: "both", timerTickNs: 1024, stallShare: 0.3, wander: 0.03, runtimeSpread: 0.7 };
  const loose = { dispatchJitterNs: 4000 };
  const plant = (options, edit?) =>
    perSm(
      {
        grid: [600, 1, 1],
        blocksPerSm: 1,
        runtimeNs: 130_000,
        runtimeSpread: 0,
        drift: 0.004,
        offsetCycles: 3e6,
        ...options,
      },
      edit,
    );

  test.each([
    [
      "an SM moves to the group that it fits best",
      { ...coarse, seed: 51, domainSizes: even, drift: 0.02, offsetCycles: 8000, lateSms: 3 },
    ],
    [
      "the rate may swing between stamps",
      {
        ...coarse,
        seed: 37,
        grid: [80, 1, 1],
        domainSizes: small,
        blocksPerSm: 2,
        runtimeNs: 2e6,
        drift: 0,
        lateSms: 12,
      },
    ],
    [
      "the gap grows with loose first starts",
      { ...loose, seed: 0, domainSizes: even, runtimeNs: 2e6, drift: 0, offsetCycles: 1e5 },
    ],
    [
      "the gap is at least an SM's ramp",
      {
        seed: 97,
        grid: [300, 1, 1],
        domainSizes: even,
        blocksPerSm: 2,
        runtimeNs: 8000,
        offsetCycles: 1e5,
        lateSms: 3,
        dispatchJitterNs: 15_000,
      },
    ],
    [
      "a group that falls short joins a clock",
      { ...loose, seed: 51, domainSizes: uneven, runtimeSpread: 0.7, lateSms: 12 },
    ],
  ])("%s", (_, options) => {
    const run = plant(options);
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("a slot may stay empty for a share of a long block", () => {
    const run = plant({ ...loose, seed: 60, domainSizes: small, lateSms: 12 }, withoutEarliest(0.4));
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("a group larger than a GPC may be two domains", () => {
    const options = {
      seed: 109,
      domainSizes: even,
      blocksPerSm: 2,
      runtimeSpread: 0.005,
      drift: 0,
      offsetCycles: 1e5,
      refillDelayNs: 8000,
    };
    expect(shareMisordered(plant(options, withoutEarliest(0.4)))).toBeLessThan(0.02);
  });

  test("two whole GPCs whose counters lie just a block apart are not joined", () => {
    const run = plant({ domainSizes: [16, 16], grid: [32, 1, 1], drift: 0 }, (trace, { domains, offsetCycles }) =>
      restamp("smClock", (count, row) => {
        const domain = domains.findIndex((sms) => sms.includes(trace.smid[row]));
        return count - offsetCycles[domain] + domain * 1.8 * 130_000;
      })(trace),
    );
    expect(run.domains).toEqual(run.truth.domains);
  });

  test("slow refills are no disagreement between domains", () => {
    const options = {
      ...loose,
      seed: 14,
      grid: [80, 1, 1],
      domainSizes: even,
      runtimeSpread: 0.2,
      drift: 0,
      offsetCycles: 1e5,
      lateSms: 3,
      refillDelayNs: 8000,
    };
    expect(plant(options).codes).toEqual([]);
  });
});
