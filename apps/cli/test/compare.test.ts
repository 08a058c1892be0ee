import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { capturePath, captureText } from "./dumps.ts";
import { CLI, gridtrace, ROOT, scratchDir } from "./run-cli.ts";

test("sets two runs side by side", () => {
  const { stdout } = gridtrace(["compare", "h100-occupancy-1", capturePath("h200/control-hilbert")]);
  expect(stdout).toMatch(/order +row-major +hilbert/);
  expect(stdout).toMatch(/resident blocks, peak +132 +264/);
});

test("a stored analysis stands for its dump", () => {
  const path = join(scratchDir(), "analysis.json");
  writeFileSync(path, gridtrace(["analyze", capturePath("h100/2d-odd"), "--json"]).stdout);
  const { a, b } = JSON.parse(gridtrace(["compare", path, capturePath("h100/2d-odd"), "--json"]).stdout);
  expect(a.launch.blocks).toBe(1961);
  expect(a).toEqual(b);
});

test("an analysis from a newer release is refused", () => {
  const path = join(scratchDir(), "analysis.json");
  writeFileSync(path, '{"formatVersion": 2, "launches": []}');
  const { status, stderr } = gridtrace(["compare", path, "h100-2d-odd"]);
  expect(stderr).toMatch(/version 2.*Upgrade/);
  expect(status).toBe(2);
});

test("gives a verdict from all repeats, and fails a slowdown past the limit", () => {
  const faster = gridtrace(["compare", "h100-uneven-before", "h100-uneven-after", "--fail-above", "3%"]);
  expect(faster.stdout).toMatch(/B is 1.28x faster.*\n.*\n.*The tail/);
  expect(faster.status).toBe(0);
  const statusAt = (limit) =>
    gridtrace(["compare", "h100-uneven-after", "h100-uneven-before", "--json", "--fail-above", limit]).status;
  expect(["3%", "30 %", "0.03"].map(statusAt)).toEqual([3, 0, 2]);
});

test("blames the clock where two launches ran at different rates", () => {
  const { stdout } = gridtrace(["compare", "h100-gemm-row-major", "h100-gemm-grouped-8"]);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /Cannot tell.*no interval.*1,378 MHz.*1,109 MHz. In SM cycles B takes 9.\d% less/,
  );
});

test("compares single launches by number, and opens an analysis of release 1.0", () => {
  const picked = gridtrace(["compare", "h100-uneven-before", "h100-uneven-after", "--launch-b", "3", "--json"]);
  const { a, b, comparison } = JSON.parse(picked.stdout);
  expect([a.launch.label, b.launch.label, comparison.overall.launches]).toEqual(["0", "3", [1, 1]]);
  const old = ["analysis.json", "probe.csv.gz"].map((name) => join(ROOT, "apps/cli/test/fixtures/v1", name));
  expect(JSON.parse(gridtrace(["compare", ...old, "--json"]).stdout).comparison.overall.ratio).toBeCloseTo(1, 2);
});

test("a gate exits with 2 where it cannot judge, and still prints the comparison", () => {
  const { status, stdout, stderr } = gridtrace([
    "compare",
    "h100-repeats-fixed",
    "h200-repeats-fixed",
    "--fail-above",
    "3%",
    "--json",
  ]);
  expect(stderr).toMatch(/^Cannot judge: A ran on .*H100.*H200/);
  expect(JSON.parse(stdout).gate.outcome).toBe("cannot-judge");
  expect(status).toBe(2);
});

test("prints a summary for CI, with the gate's outcome first", () => {
  const { status, stdout } = gridtrace([
    "compare",
    "h100-layer-graph",
    "h100-layer-eager",
    "--fail-above",
    "3%",
    "--markdown",
  ]);
  expect(stdout).toMatch(
    /^### .*\n\n\*\*Failed: B's time is \+180\.4%.*Gaps between kernels \+393 µs.*\| kernel, per step \|/s,
  );
  expect(status).toBe(3);
});

test.each(["stdout", "stderr"])("a gate still fails where nothing reads its %s", async (pipe) => {
  const child = spawn(process.execPath, [CLI, "compare", "h100-layer-graph", "h100-layer-eager", "--fail-above", "3%"]);
  child[pipe].destroy();
  expect((await once(child, "exit"))[0]).toBe(3);
});

test("fails a recorded layer whose every stamp is stretched by 10%", () => {
  const path = join(scratchDir(), "slower.csv");
  const zero = 1798615953315000000n;
  const stretched = (stamp) => String(zero + ((BigInt(stamp) - zero) * 11n) / 10n);
  writeFileSync(path, captureText("h100/layer-eager").replace(/(?<=[,=])\d{19}\b/g, stretched));
  const { status, stdout } = gridtrace(["compare", "h100-layer-eager", path, "--fail-above", "3%", "--json"]);
  expect(JSON.parse(stdout).comparison.overall.ratio).toBeCloseTo(1.1, 2);
  expect(status).toBe(3);
});

/** What `record` writes for six steps of two kernels, where the driver's times are 1 µs longer than the blocks'. */
function recording(name, { attentionNs, launchKeys = "", isStamped = true }) {
  const lines = ["# gridtrace_format=2", "# producer=recorder", "# kept=steps", "# sm_count=2"];
  lines.push("launch,bx,smid,global_start,global_end");
  let now = 1798223685574000000n;
  for (let launch = 0; launch < 12; launch++) {
    const [kernel, time, keys] = launch % 2 ? ["norm", 20_000, ""] : ["attention", attentionNs, launchKeys];
    const end = now + BigInt(time + 20 * launch);
    const rows = isStamped ? "row_count=2 ends=spliced" : "row_count=0 unstamped=not-selected";
    lines.push(`# launch=${launch} stream=0 grid=2x1x1 ${rows} start=${now} end=${end} ${keys}kernel=${kernel}`);
    for (const block of isStamped ? [0, 1] : []) lines.push([launch, block, block, now + 500n, end - 500n].join());
    now = end + 2000n;
  }
  const path = join(scratchDir(), name);
  writeFileSync(path, `${lines.join("\n")}\n# end=complete\n`);
  return path;
}

test("measures a plan's gain of 2% between two recordings, but not against one without stamps", () => {
  const plain = recording("plain.csv", { attentionNs: 478_000 });
  const planned = recording("planned.csv", { attentionNs: 468_000, launchKeys: "order=reversed " });
  const { comparison, gate } = JSON.parse(
    gridtrace(["compare", plain, planned, "--fail-above", "3%", "--json"]).stdout,
  );
  expect([comparison.verdict, gate.outcome, comparison.kernels[0].kernel[0]]).toEqual([
    "faster",
    "passed",
    "attention",
  ]);
  expect(comparison.overall.ratio).toBeCloseTo(0.98, 3);
  const unstamped = recording("unstamped.csv", { attentionNs: 478_000, isStamped: false });
  expect(gridtrace(["compare", plain, unstamped, "--fail-above", "3%"]).stderr).toMatch(/Record the same kernels/);
});
