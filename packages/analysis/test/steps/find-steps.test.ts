import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findSteps, type StepInput, type StepRange } from "../../src/steps/index.ts";

/**
 * A program drawn as text. A letter is a launch of 10 µs, a capital the same kernel for 100 µs, a digit after it its
 * grid, and `_` a pause of the host. `name(...)` is a range, and `[...]` a graph replay. Spaces mean nothing.
 */
function drawn(text: string): StepInput {
  const columns = { kernel: [], shape: [], start: [], end: [], issued: [], range: [] } as Record<string, number[]>;
  const ranges: StepRange[] = [];
  let [now, open, replay] = [0, -1, Number.NaN];
  for (const [token, name, letter, grid] of text.matchAll(/([\w#.:]+)\(|([a-z])(\d?)|[_)[\]]/gi)) {
    if (name) {
      const kind = name.startsWith("aten::") ? "operator" : "nvtx";
      open = ranges.push({ name, parent: open, kind, start: now, end: null }) - 1;
    } else if (token === ")") {
      ranges[open].end = now;
      open = ranges[open].parent ?? -1;
    } else if (token === "_") now += 1000;
    else if (!letter) replay = token === "[" ? now : Number.NaN;
    else {
      const end = now + (letter < "a" ? 100 : 10);
      const kernel = letter.toLowerCase().charCodeAt(0);
      const row = { kernel, shape: Number(grid), start: now, end, range: open, issued: replay >= 0 ? replay : now };
      for (const [column, value] of Object.entries(row)) columns[column].push(value);
      now = end + 2;
    }
  }
  return { kernel: columns.kernel, start: columns.start, end: columns.end, ...columns, ranges };
}

/** The source, then each step's launches, with w for warm-up and p for partial, and how many lie outside. */
function found(text: string): string {
  const { source, steps, step } = findSteps(drawn(text));
  const outside = step.filter((index) => index < 0).length;
  const sizes = steps.map(({ kind, launches }) => `${kind === "whole" ? "" : kind[0]}${launches}`);
  return [source, ...sizes, ...(outside ? [`+${outside}`] : [])].join(" ");
}

const layers = "abc ".repeat(8);
/** For each letter, a step of three layers whose attention uses that kernel. */
const tokens = (letters: string): string => letters.replace(/./g, (own) => `e ${`abcd${own}fgijk`.repeat(3)} h `);

describe("from the sequence", () => {
  test.each([
    ["a loop", "abc abc abc", "sequence 3 3 3"],
    ["one kernel", "a a a", "sequence 1 1 1"],
    ["a cut end", "abcd abcd abcd ab", "sequence 4 4 4 p2"],
    ["a cut start, known by the host's pause", "cd _ abcd _ abcd _ abcd _ a", "sequence p2 4 4 4 p1"],
    ["set-up and tear-down", "xyy _ abC abC abC abC _ z", "sequence 3 3 3 3 +4"],
    ["a short loop after a long set-up", "stuvwxyzzyxwvuts _ ab ab ab", "sequence 2 2 2 +16"],
    ["a set-up that repeats for longer than the loop", "xyxyxyxy AAAA", "sequence 1 1 1 1 +8"],
    ["a slow first step", "ABc abc abc abc", "sequence w3 3 3 3"],
    ["layers in steps", `e ${layers} h `.repeat(3), "sequence 26 26 26"],
    ["layers, and a head with a layer's kernel", `${layers} a `.repeat(2), "sequence 25 25"],
    ["the layers of one step", `e ${layers} h`, "none 26"],
    ["forward and backward layers of one step", `e ${layers} ${"def ".repeat(8)} o`, "none 50"],
    ["one name on two grids", "a1 a2 ".repeat(3), "sequence 2 2 2"],
    ["one name and grid with different work", "aaaA ".repeat(4), "sequence 4 4 4 4"],
    ["grids that grow", "ab1c ab2c ab3c ab4c", "sequence 3 3 3 3"],
    ["a sweep over sizes", "a1 a2 a3 a4 a5", "none 5"],
    ["a step that logs", "abcde abcde abcde l abcde abcde abcde", "sequence 5 5 6 5 5 5"],
    ["steps that all differ", `e ${layers} hx e ${layers} hy e ${layers} hz e ${layers} hx`, "sequence 27 27 27 27"],
    ["kernels that take turns as a cache grows", tokens("xyzyxyzyxyzy"), `sequence${" 32".repeat(12)}`],
    ["the same, where the first token's do not come again", tokens("xyzyzyzyzyzy"), `sequence${" 32".repeat(12)}`],
    [
      "halves that differ only by a head",
      `${"abcd".repeat(5)} ab ${"abcd".repeat(5)} eh `.repeat(3),
      "sequence 44 44 44",
    ],
    ["a head as long as a layer", `${"abcd".repeat(11)} efgh `.repeat(3), "sequence 48 48 48"],
    ["one kernel many times, and then another", `${"a".repeat(29)} b `.repeat(3), "sequence 30 30 30"],
    ["nothing twice", "abcd", "none 4"],
    ["no launch", "", "none"],
  ])("%s", (_, text, expected) => expect(found(text)).toBe(expected));

  test("any step that is no repeat itself is found, whatever its layers and wherever the recording ends", () => {
    const word = fc.stringMatching(/^[a-d]{1,5}$/);
    const property = fc.property(
      word,
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 3, max: 9 }),
      fc.nat(),
      (layer, depth, count, cut) => {
        const step = `${layer.repeat(depth)}h`;
        const rest = cut % step.length;
        const sizes = [...Array(count).fill(step.length), ...(rest ? [`p${rest}`] : [])];
        expect(found(step.repeat(count) + step.slice(0, rest))).toBe(`sequence ${sizes.join(" ")}`);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("launches that start in either order keep their places", () => {
    const { step, place } = findSteps({ ...drawn("abcde acbde abcde acbde acbde abcde"), issued: undefined });
    expect([...step].join("")).toBe("000001111122222333334444455555");
    expect([...place].join("")).toBe("012340213401234021340213401234");
  });

  test("the order of the input's rows does not matter, and ends may be unknown", () => {
    const { kernel, start } = drawn("abc abc abc");
    const [kernels, starts] = [kernel, start].map((column) => Array.from(column).reverse());
    const { place } = findSteps({ kernel: kernels, start: starts, end: starts.map(() => Number.NaN) });
    expect([...place].join("")).toBe("210210210");
  });
});

describe("from what the program marked", () => {
  test.each([
    ["the profiler's one step", `ProfilerStep#1(${layers})`, "profiler 24"],
    [
      "the profiler's steps, the last cut",
      "x ProfilerStep#1(abc) ProfilerStep#2(abc) ProfilerStep#3(ab)",
      "profiler 3 3 p2 +1",
    ],
    ["a first step that launches more", `step0(ab x c) ${"step1(abc) ".repeat(3)}`, "range w4 3 3 3"],
    ["ranges of any name", "pass(abab) pass(abab) pass(abab)", "range 4 4 4"],
    ["ranges around layers", "e part(ab) part(ab) part(ab) h ".repeat(3), "sequence 8 8 8"],
    ["the optimizer's step", "abcd Optimizer.step(ef) ".repeat(3), "sequence 6 6 6"],
    ["operators", "aten::mm(ab) aten::mm(ab) c ".repeat(2), "sequence 5 5"],
    ["numbered layers of one step", "layer0(abc) layer1(abc) layer2(abc)", "none 9"],
    ["layers in one call", `forward(e _ ${layers} _ h)`, "none 26"],
    ["graph replays, with the copy of their input", `x [${layers}] `.repeat(3), "graph 25 25 25"],
    ["one replay", `[${layers}]`, "graph 24"],
    ["two graphs per step", "[abc] [def] ".repeat(3), "sequence 6 6 6"],
  ])("%s", (_, text, expected) => expect(found(text)).toBe(expected));

  test("launches of another thread belong to the step that was open when they were issued", () => {
    const input = drawn("ProfilerStep#1(ab cd) ProfilerStep#2(ab cd)");
    const range = Array.from(input.range ?? [], (index, i) => (i % 4 < 2 ? index : -1));
    expect([...findSteps({ ...input, range }).step].join("")).toBe("00001111");
  });
});
