import { describe, expect, test } from "vitest";
import { gatherEvidence } from "../../src/order/evidence/evidence.ts";
import { drawPairs } from "../../src/order/evidence/pairs.ts";
import { measureWaves } from "../../src/order/evidence/waves.ts";
import { orderByName, orderLabel, testOrder } from "../../src/order/index.ts";
import { bySimplicity, listCandidates } from "../../src/order/search/candidates.ts";
import { dispatched } from "./dispatched.ts";

const GRID = [32, 30, 1];
const resultOf = (...launch) => testOrder(dispatched(...launch)).result;

describe("the evidence", () => {
  test("is counted in sixteenths of a wave", () => {
    expect(resultOf("row-major", [64, 40, 1], { wave: 128 }).evidence.segmentBlocks).toBe(8);
  });

  test("of a large launch is eight stretches and the scattered blocks", () => {
    expect(resultOf("row-major", [25_000, 1, 1]).evidence).toMatchObject({ sampled: true, blocks: 8 * 1024 + 8192 });
  });

  test("of starts without a first wave is scaled to a usual GPU", () => {
    const launch = dispatched("row-major", [2048, 1, 1]);
    expect(measureWaves({ ...launch, end: null, firstWave: new Uint8Array(2048) }).blocks).toBe(256);
  });

  test("may be none, where the resolution hides every pair", () => {
    const launch = { ...dispatched("row-major", GRID), end: null };
    const { result } = testOrder({ ...launch, resolution: { withinDomain: 1e9, acrossDomains: 1e9, growth: 0 } });
    expect(result).toMatchObject({ undetermined: { cause: "tied-stamps" }, best: null });
  });

  test("of one block is one wave, with no neighbours", () => {
    expect(resultOf("row-major", [1, 1, 1], { spread: 0 })).toMatchObject({ compactness: null });
    const { result } = testOrder({ ...dispatched("row-major", [1, 1, 1]), end: null });
    expect(result.undetermined.cause).toBe("one-wave");
  });
});

describe("the ranking", () => {
  test("always holds row-major, and at most two others of a family", () => {
    const names = (result) => result.rivals.map(({ name }) => name);
    expect(names(resultOf("axes-zyx", [12, 10, 8]))).toContain("row-major");
    expect(names(resultOf("axes-zyx", [4, 4, 4], { spread: 0, tick: 1024 }))).toContain("row-major");
    const close = names(resultOf("tiles-6x5", GRID, { wave: 132, spread: 0, tick: 1024 }));
    expect(close.filter((name) => name.startsWith("tiles"))).toHaveLength(2);
  });

  test("lists no respelling of the leader as indistinguishable", () => {
    expect(resultOf("row-major", [1, 600, 1]).indistinguishable).toEqual([]);
    expect(resultOf("column-major", [12, 10, 8]).indistinguishable.join()).not.toMatch(/tiles/);
  });

  test("lists at most eight others where little is resolved", () => {
    expect(resultOf("axes-zyx", [4, 4, 4], { spread: 0, tick: 1024 }).indistinguishable).toHaveLength(8);
  });

  test("takes another axis order for no turn of a linear order, and for one turn of a curve", () => {
    const launch = dispatched("row-major", GRID);
    const evidence = gatherEvidence(launch, measureWaves(launch));
    const labels = listCandidates(evidence, drawPairs(evidence)).candidates.sort(bySimplicity).map(orderLabel);
    const inOrder = ["column-major", "row-major (mirrored in x)", "snake (mirrored in x)", "snake (transposed)"];
    expect(labels.filter((label) => inOrder.includes(label))).toEqual(inOrder);
  });

  test("holds the flat form of a 3-D curve", () => {
    const { key } = orderByName("morton", [16, 16, 4], { layered: true });
    expect(resultOf(key, [16, 16, 4]).best.label).toBe("morton (layer by layer)");
  });
});

describe("the measures", () => {
  test("count the neighbours and the coordinates of a running set", () => {
    // Two whole rows of three run together. Each row has four neighbours along x, and the middle row twice three along y.
    const launch = dispatched("row-major", [3, 3, 1], { wave: 9, jitter: 0 });
    const end = launch.end.map((time, row) => (launch.cell[row] < 6 ? time : 0));
    expect(testOrder({ ...launch, end }).result.compactness).toMatchObject({
      neighbourShare: 0.8235,
      distinct: [3, 2, 1],
    });
  });

  test("see overtaking within a clock domain that is hidden across them, and none within its resolution", () => {
    const key = (x) => (x === 500 ? 520.5 : x);
    const launch = dispatched(key, [960, 1, 1], { jitter: 0, acrossDomains: 1e6 });
    const overtaken = (withinDomain) =>
      testOrder({ ...launch, resolution: { ...launch.resolution, withinDomain } }).result.overtaking.blocks;
    expect([overtaken(1), overtaken(19_000)]).toEqual([1, 0]);
  });

  test("take tickets with gaps in their order", () => {
    const launch = dispatched("row-major", [960, 1, 1], { jitter: 0 });
    const ticket = launch.cell.map((cell) => (cell === 900 ? 2 * 907 + 1 : 2 * cell));
    expect(testOrder({ ...launch, ticket }).result.overtaking.worstTicketPlaces).toBe(7);
  });
});
