import { describe, expect, test } from "vitest";
import { alignCaptures } from "../../src/clocks/index.ts";
import { plantCapture } from "./planted-capture.ts";

const DEVICE = { domainSizes: [10, 10, 8], drift: 0 };
const plant = (launches, recording) => plantCapture(launches, { ...DEVICE, ...recording }).traces;
const blocks = (count, more = {}) => ({ grid: [count, 1, 1], runtimeNs: 9000, dispatchJitterNs: 20, ...more });
const undeclared = (trace) => ({ ...trace, meta: { ...trace.meta, settings: {} } });

function summaryOf(traces) {
  const { captures, launches } = alignCaptures(traces);
  const wrapped = launches.some(({ warnings }) => warnings.some(({ code }) => code === "clock-wrapped"));
  return { sizes: captures.map((capture) => capture.launches.length), wrapped };
}

describe("two launches that begin in one tick", () => {
  const sizesOf = (first, second, edit = (trace) => trace) =>
    summaryOf(plant([first, second], { clocks: "global", tick: 1024 }).map(edit)).sizes;

  test.each([
    ["the first leaves room", blocks(28), blocks(112)],
    ["the second needs little", blocks(112), blocks(28)],
    ["they are in two streams", blocks(112, { stream: "1" }), blocks(112, { stream: "2" })],
    ["nothing says that two blocks fill an SM", blocks(56), blocks(56), undeclared],
    ["nothing says that one start does", blocks(28, { ends: false }), blocks(28, { ends: false }), undeclared],
  ])("are one run where %s", (_, ...launches) => {
    expect(sizesOf(...launches)).toEqual([2]);
  });

  test("are one run where an SM's second block ends last, and took no freed slot", () => {
    const lengthened = (trace) => {
      const end = trace.globalClock.end.map((ns, row) => ns + (row < 28 ? 0 : 20_480));
      return undeclared({ ...trace, globalClock: { ...trace.globalClock, end } });
    };
    expect(sizesOf(blocks(56), blocks(56), lengthened)).toEqual([2]);
  });

  test.each([
    ["by their refills", blocks(112), blocks(112), undeclared],
    ["by their occupancy", blocks(56), blocks(56)],
  ])("are two runs where both fill the SMs, %s", (_, ...launches) => {
    expect(sizesOf(...launches)).toEqual([1, 1]);
  });
});

describe("a launch that begins at exactly 0", () => {
  test.each([
    ["begins a new run after a rebased one", [0, 5e4, 0, 5e4], [2, 2]],
    ["may share its run's first tick", [0, 0, 5e4], [3]],
    ["may be listed after launches of its run", [5e4, 1e5, 0], [3]],
    ["is followed by the rest of its run", [0, 5e4, 1e5], [3]],
  ])("%s", (_, starts, sizes) => {
    const launches = starts.map((at) => blocks(8, { at }));
    expect(summaryOf(plant(launches, { clocks: "global", tick: 1024, timerOrigin: 0n })).sizes).toEqual(sizes);
  });
});

describe("32-bit clocks", () => {
  const counted = (launches, counterOrigin, clocks = "per-sm") =>
    plant(launches, { clocks, bits32: true, counterOrigin });

  test("did not wrap where they went far back", () => {
    const traces = [3_000_000_000n, 1_000_000_000n].flatMap((origin) => counted([blocks(56)], origin));
    expect(summaryOf(traces)).toEqual({ sizes: [1, 1], wrapped: false });
  });

  test("did not wrap where a launch was rebased to 0", () => {
    const traces = [3_900_000_000n, 0n].flatMap((timerOrigin) =>
      plant([blocks(56)], { clocks: "global", timerOrigin }),
    );
    expect(summaryOf(traces)).toEqual({ sizes: [1, 1], wrapped: false });
  });

  test("did not wrap where a launch reaches a domain whose count is lower", () => {
    const launches = [blocks(2, { placement: "falling" }), blocks(56, { at: 3e4 })];
    expect(summaryOf(counted(launches, 1_000_000_000n, "both"))).toEqual({ sizes: [2], wrapped: false });
  });

  test.each(["both", "global"])("did not wrap where a launch begins late in a long one (%s)", (clocks) => {
    const launches = [blocks(28, { runtimeNs: 5e8, runtimeSpread: 0 }), blocks(28, { at: 2e8, stream: "2" })];
    const recording = { clocks, bits32: true, counterOrigin: 1_000_000_000n, timerOrigin: 1_000_000n };
    expect(summaryOf(plant(launches, recording))).toEqual({ sizes: [2], wrapped: false });
  });
});

describe("one run stays one", () => {
  const editTimer = (change) => (trace) => ({
    ...trace,
    globalClock: { ...trace.globalClock, ...change(trace.globalClock) },
  });

  test("on a timer in an unknown unit, which is then used alone", () => {
    const inPicoseconds = ({ origin, start, end }) => {
      const scaled = (column) => column.map((ns) => 1000 * ns);
      return { unit: "unknown", origin: 1000n * origin, start: scaled(start), end: scaled(end) };
    };
    const traces = plant([blocks(56), blocks(56, { at: 1e8 })], { timerOrigin: 10n ** 12n }).map(
      editTimer(inPicoseconds),
    );
    const { captures, launches } = alignCaptures(traces);
    expect([captures.length, launches[0].result.method]).toEqual([1, "global-timer"]);
  });

  test("where a stall puts a launch's timer readings after those of the next", () => {
    const [first, second] = plant([blocks(28), blocks(28, { at: 2000, stream: "2" })]);
    const stalled = editTimer(({ start }) => ({ start: start.map((ns) => ns + 4000) }))(first);
    expect(summaryOf([stalled, second]).sizes).toEqual([2]);
  });

  test("in the order of the dump, unless every launch has a number", () => {
    const traces = plant(
      [0, 5e6, 9e6].map((at) => blocks(56, { at })),
      { clocks: "per-sm" },
    );
    expect(summaryOf(traces.map((trace, index) => ({ ...trace, label: ["9", "3", "last"][index] }))).sizes).toEqual([
      3,
    ]);
  });
});
