// What the commands say of PyTorch programs that were recorded on real GPUs.
import { join } from "node:path";
import { resultsOf } from "@gridtrace/analysis";
import { compareRuns } from "@gridtrace/analysis/comparison";
import { beforeAll, describe, expect, test } from "vitest";
import { formatRun } from "../src/analyze/words.ts";
import { analyzeFile } from "../src/input/load-run.ts";
import { gridtrace, ROOT } from "./run-cli.ts";

const load = async (id) => resultsOf(await analyzeFile(id));
const textOf = (run, flags = {}) => formatRun(run, flags).replace(/\s+/g, " ");
const codesOf = ({ launches }) => [...new Set(launches.flatMap(({ warnings }) => warnings.map(({ code }) => code)))];

describe("a transformer layer", { timeout: 120_000 }, () => {
  let [eager, graph] = [];
  beforeAll(async () => {
    [eager, graph] = [await load("h100-layer-eager"), await load("h100-layer-graph")];
  }, 120_000);

  test("is said to be slowed only where the earlier recorder patched it", async () => {
    expect([codesOf(eager), codesOf(graph)]).toEqual([["persistent-wave"], ["persistent-wave"]]);
    const ofRelease1 = join(ROOT, "apps/cli/test/fixtures/v1/recording.csv.gz");
    expect(codesOf(await load(ofRelease1))).toContain("recording-slowed");
  });

  test("has waits between its kernels that are called an upper bound", () => {
    expect(textOf(eager)).toMatch(
      /^ Answer The GPU waits for the host .* Recording slows the host, so this is an upper/,
    );
    expect(textOf(graph)).toMatch(/^ Answer The GPU is idle in the gaps .* Recording widens such gaps/);
  });

  test("warns of a persistent kernel where that kernel's order is asked for", () => {
    expect(textOf(graph)).toContain("Warnings None.");
    expect(textOf(graph, { launch: "1" })).toContain("[persistent-wave]");
    expect(textOf(graph, { details: true })).toContain("[persistent-wave]");
  });

  test("does not take the jitter of short blocks for an unknown order", () => {
    const gelu = graph.launches.find(({ kernel }) => kernel.includes("Gelu"));
    expect(gelu.order).toMatchObject({ best: { label: "row-major" }, undetermined: { cause: "short-blocks" } });
  });

  test("names the kernel whose repeats it describes", () => {
    expect(textOf(graph, { details: true })).toMatch(/Launch 2, elementwise.* Repeats In vectorized_\w+\S*: Over 2/);
  });

  test("does not take the range around the whole step for an operator", () => {
    expect(textOf(eager)).toContain("aten::addmm 67%");
    expect(textOf(graph)).not.toMatch(/operator/i);
    const addmm = compareRuns(eager, graph).operators.find(({ operator }) => operator === "aten::addmm");
    expect(addmm.perStep).toEqual([4, 4]);
  });
});

test("whatif finds FlashAttention's tail among a Llama layer's kernels", { timeout: 120_000 }, () => {
  expect(gridtrace(["whatif", "h100-llama-layer"]).stdout).toMatch(
    /Answer +flash_fwd_kernel: Reordering.* 1\.4\dx faster/s,
  );
});
