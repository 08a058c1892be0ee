// Planted launches with faults, each of which gets another answer when the rule in its name is switched off.
import { describe, expect, test } from "vitest";
import { OUTSIDE_ORDERS } from "../../src/calibration/outside-orders.ts";
import { hash32 } from "../../src/numeric/index.ts";
import { testOrder } from "../../src/order/index.ts";
import { dispatched } from "./dispatched.ts";
import { plantOrder } from "./faulty.ts";
import { planted } from "./planted.ts";

function outcomeOf(launch) {
  const { result, warnings } = testOrder(launch);
  const parts = result.parts?.map(({ name }) => name);
  return { answer: result.name ?? result.verdict, parts, codes: warnings.map(({ code }) => code) };
}

// biome-ignore format: a table
test.each([
  ["a short stretch that passes for an order is no change", { order: "shuffled rows", grid: [46, 46, 1], wave: 132, seed: 80_028, spread: 0.02, tick: 32, jitter: 0, ends: false }, { answer: "none", codes: [] }],
  ["nor are the two halves of a sweep along diagonals", { order: "diagonal", grid: [32, 32, 1], wave: 132 }, { answer: "none", codes: [] }],
  ["a few misplaced blocks are no change", { order: "snake", grid: [18, 18, 1], wave: 80, seed: 19_271, spread: 0, tick: 1024, jitter: 2000 }, { answer: "snake", codes: [] }],
  ["the blocks beside a cut are left out", { order: "column-major", changes: [[109, "grouped-2"]], grid: [13, 12, 1], wave: 16, seed: 19_679, lag: 300 }, { parts: ["column-major", "grouped-2"] }],
  ["a steady stretch stands out from the rest", { order: "shuffled", changes: [[78, "morton"]], grid: [13, 12, 1], wave: 16, seed: 30_314, tick: 1024, held: 8 }, { parts: [null, "morton"] }],
  ["but need not be flawless", { order: "hilbert", changes: [[253, "snake"]], grid: [23, 22, 1], seed: 30_010, spread: 0.2, tick: 32, jitter: 2000, held: 2 }, { parts: ["hilbert", "snake"] }],
  ["three named parts need no main one", { order: "row-major", changes: [[320, "snake"], [640, "grouped-5"]], grid: [32, 30, 1] }, { parts: ["row-major", "snake", "grouped-5"] }],
  ["the order of an end may be the steady one", { order: "shuffled", changes: [[200, "hilbert"]], grid: [20, 20, 1], wave: 40, seed: 9467, spread: 0.02, acrossDomains: 1200 }, { parts: [null, "hilbert"] }],
  ["the last blocks have no later ones to agree with", { order: "strips-4", changes: [[572, "column-major"]], grid: [25, 26, 1], wave: 40, seed: 1224, spread: 0.2, tick: 32 }, { parts: ["grouped-4", "column-major"] }],
  ["only a burst fills the GPU late", { order: "snake", grid: [6, 16, 1], wave: 16, seed: 1232, spread: 0.02, jitter: 2000, held: 2 }, { answer: "snake" }],
  ["a launch that began on most of the GPU has no late fill", { order: "hilbert in tiles", grid: [13, 13, 1], wave: 16, seed: 142, tick: 1024, held: 8 }, { answer: "none" }],
  ["a shift is measured against other domains", { order: "strips-4", grid: [8, 23, 1], seed: 1498, spread: 0.2, tick: 32, lag: 6000 }, { answer: "grouped-4", codes: ["clock-domain-shifted"] }],
  ["a candidate with a few more exceptions stays in", { order: "tiles-2x2", grid: [40, 10, 1], wave: 132, seed: 50_605, tick: 32, jitter: 600 }, { answer: "tiles-2x2" }],
  ["the first search for sizes takes every pair", { order: "tiles-2x2", grid: [20, 20, 1], wave: 132, seed: 1510, spread: 0.02, jitter: 600, acrossDomains: 1200 }, { answer: "undetermined" }],
  ["a short launch is its own wave", { order: "interleaved-4", grid: [16, 16, 1], wave: 132, seed: 1827, spread: 0.2, jitter: 2000, acrossDomains: 1200 }, { answer: "undetermined" }],
])("%s", (_, options, expected) => {
  expect(outcomeOf(plantOrder(options).launch)).toMatchObject(expected);
});

describe("noise is not taken for an order", () => {
  test("drift within the resolution, or a small steady lag, is no shifted clock", () => {
    const options = {
      seed: 1_337_924_167,
      blocksPerSm: 4,
      runtimeSpread: 0.02,
      drift: 0.02,
      clocks: "per-sm",
      tickets: true,
    };
    expect(outcomeOf(planted("grouped-2", [32, 78, 1], options))).toMatchObject({ answer: "grouped-2", codes: [] });
  });

  test("a clock that is too coarse to separate neighbours shows no clusters", () => {
    const options = {
      seed: 3_021_196_320,
      domainSizes: [5, 5, 5, 5],
      blocksPerSm: 8,
      timerTickNs: 1024,
      drift: 0.02,
      clocks: "global",
    };
    const key = OUTSIDE_ORDERS["hilbert in tiles"]([16, 16, 1]);
    expect(outcomeOf(planted({ key }, [16, 16, 1], options)).answer).toBe("undetermined");
  });

  test("a domain whose only block is late is no shifted clock", () => {
    const launch = dispatched("row-major", [32, 30, 1], {
      jitter: 2000,
      shown: (time, _, place) => time + (place === 500 ? 9000 : 0),
    });
    const smid = launch.smid.with(launch.cell.indexOf(500), 32);
    expect(outcomeOf({ ...launch, smid, domainOfSm: Int16Array.of(...launch.domainOfSm, 4) }).codes).toEqual([]);
  });

  test("a domain that lags and leads is no shifted clock", () => {
    const shown = (time, slot, place) => time + (slot % 4 === 1 && time > 100 ? (hash32(place) % 4 ? 5000 : -5000) : 0);
    expect(outcomeOf(dispatched("row-major", [32, 30, 1], { shown })).codes).toEqual([]);
  });

  test("a block may miss its burst", () => {
    const shown = (time, _, place) => time + (place === 500 ? 20_500 : 0);
    expect(outcomeOf(dispatched("row-major", [32, 30, 1], { wave: 80, spread: 0, shown })).answer).toBe("row-major");
  });

  test("one pause does not make bursts of a launch with stalls", () => {
    const shown = (time, _, place) => time + (place % 16 === 7 ? 7000 : 0) + (time > 1e5 ? 1e6 : 0);
    expect(outcomeOf(dispatched("row-major", [32, 30, 1], { wave: 80, shown })).answer).toBe("row-major");
  });

  test("neighbours race for their tickets", () => {
    const launch = dispatched("row-major", [64, 16, 1], { wave: 64, tick: 8192 });
    expect(outcomeOf({ ...launch, ticket: launch.cell.map((cell) => cell ^ 1) }).answer).toBe("row-major");
  });

  test("the blocks of a cluster start as one, whatever their stamps say", () => {
    const launch = dispatched("tiles-2x2", [32, 30, 1]);
    const cluster = launch.cell.map((cell) => ((cell % 32) >> 1) + 16 * (cell >> 6));
    expect(outcomeOf({ ...launch, cluster }).answer).toBe("grouped-2");
  });
});

describe("a persistent kernel", () => {
  const persistent = (launch) => ({ ...launch, rowKind: "tile", block: Uint32Array.from(launch.smid) });

  test("is named as the cause where no order fits, and not as a change of order", () => {
    const { launch } = plantOrder({ order: "snake", changes: [[640, "shuffled"]], grid: [32, 30, 1] });
    expect(outcomeOf(persistent(launch)).codes).toEqual(["persistent-kernel"]);
  });

  test("gets no warning where an order fits", () => {
    expect(outcomeOf(persistent(dispatched("snake", [32, 30, 1]))).codes).toEqual([]);
  });
});

test("far exceptions are a misfit on crowded SMs too", () => {
  const launch = dispatched("shuffled", [32, 30, 1], { wave: 80 });
  const crowded = { ...launch, smid: launch.smid.map((sm) => sm % 4), domainOfSm: launch.domainOfSm.slice(0, 4) };
  expect(testOrder(crowded).result.best.fit).toMatchObject({ outcome: "misfit", failed: "far" });
});

test("the GPU's capacity ends the first wave only where the timer never stepped", () => {
  const { launch } = plantOrder({ order: "snake", grid: [32, 30, 1], tickets: 0 });
  const meta = { device: { smCount: 132 }, settings: { blocksPerSm: 32 } };
  expect(outcomeOf({ ...launch, meta }).answer).toBe("snake");
});
