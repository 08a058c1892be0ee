// Times `analyze` beside pandas and polars, and prints the tables of docs/performance.md.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median } from "d3-array";
import { root } from "../../scripts/setup.mjs";
import { writeLaunches } from "./launches.mjs";
import { peerPython, peerVersions } from "./peers.mjs";

const GRIDS = new Map([
  [2_048, "64x32"],
  [100_000, "400x250"],
  [1_000_000, "1000x1000"],
  [5_000_000, "2500x2000"],
  [10_000_000, "4000x2500"],
]);

const { values: flags } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    "max-blocks": { type: "string", default: "10000000" },
    python: { type: "string" },
  },
});
const maxBlocks = Number(flags["max-blocks"]);
// Where these are set, Node parses a certificate bundle at every start, and Python may compile its libraries again.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, PYTHONDONTWRITEBYTECODE: undefined };
const cacheDir = join(root, ".cache", "bench");
mkdirSync(cacheDir, { recursive: true });
const python = peerPython(cacheDir, flags.python);
const script = (name) => join(root, "bench", "speed", name);
const gridtrace = (...args) => [process.execPath, join(root, "apps/cli/dist/gridtrace.js"), ...args];

function cached(name, write) {
  const path = join(cacheDir, `${name}.csv`);
  if (!existsSync(path)) write(path);
  return path;
}

function simulated(grid) {
  return cached(grid, (path) =>
    execFileSync(process.execPath, gridtrace("simulate", "--grid", grid, "--out", path).slice(1)),
  );
}

/** `right` guards against timing a quick wrong answer. The dumps are row-major, on 8 clock domains. */
const analysis = (dump, blocks, ...args) => ({
  command: gridtrace("analyze", dump, "--json", ...args),
  right: ({ launches }) =>
    launches.reduce((sum, launch) => sum + launch.blocks, 0) === blocks &&
    launches.every(
      ({ clocks, order }) => clocks.domains.length === 8 && (launches.length > 1 || order.name === "row-major"),
    ),
});

/** The contenders take turns, so that a slow moment of the machine falls on all. Round 0 warms the page cache. */
function takeTurns(contenders) {
  const samples = contenders.map(() => []);
  for (let round = 0; round <= Number(flags.rounds); round++) {
    for (const [k, { command, right, before }] of contenders.entries()) {
      before?.();
      const printed = execFileSync(python, [script("measure.py"), ...command], { env, maxBuffer: 2 ** 29 });
      const { output, ...sample } = JSON.parse(printed);
      if (!right(output)) throw new Error(`wrong answer from ${command.join(" ")}`);
      if (round > 0) samples[k].push(sample);
    }
  }
  return samples;
}

const seconds = (samples) => median(samples, (sample) => sample.seconds);
const peakBytes = (samples) => Math.max(...samples.map((sample) => sample.peakBytes));
const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 })} MB`;
const cell = (samples) => `${seconds(samples).toFixed(2)} s, ${megabytes(peakBytes(samples))}`;

const targets = [];
/** Adds the ratio of two contenders' times, round by round. */
function addRatio(name, ours, theirs, limit) {
  const ratios = ours.map((sample, round) => sample.seconds / theirs[round].seconds);
  const [typical, worst] = [median(ratios), Math.max(...ratios)];
  const met = worst <= limit ? "yes" : typical <= limit ? "in the median" : "**no**";
  targets.push([name, `${typical.toFixed(2)}x`, `${worst.toFixed(2)}x`, `${limit}x`, met]);
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores; Node ${process.versions.node}, ${peerVersions(python)}.`,
);
console.log(`Median wall time of ${flags.rounds} rounds, and the highest peak memory.\n`);
row(["blocks", "file", "gridtrace, whole analysis", "pandas + SciPy, basic analysis", "polars, loading only"]);
row(Array(5).fill("---:"));
for (const [blocks, grid] of GRIDS) {
  if (blocks > maxBlocks) break;
  const dump = simulated(grid);
  const [ours, pandas, polars] = takeTurns([
    analysis(dump, blocks),
    {
      command: [python, script("pandas_analysis.py"), dump],
      right: (output) => output.blocks === blocks && output.domains === 8,
    },
    { command: [python, script("polars_load.py"), dump], right: (output) => output.blocks === blocks },
  ]);
  row([blocks.toLocaleString("en"), megabytes(statSync(dump).size), ...[ours, pandas, polars].map(cell)]);
  if (blocks === 2_048) addRatio("2,048 blocks, against polars' load", ours, polars, 1.5);
  if (blocks !== 5_000_000) continue;
  addRatio("5 million blocks, against polars' load", ours, polars, 3);
  const perBlock = peakBytes(ours) / blocks;
  targets.push([
    "peak bytes per block, 5 million blocks",
    "",
    perBlock.toFixed(0),
    "100",
    perBlock < 100 ? "yes" : "**no**",
  ]);
}

const out = join(cacheDir, "out");
const [withReport, jsonOnly] = takeTurns([
  { ...analysis(simulated("64x32"), 2_048, "--out", out), before: () => rmSync(out, { recursive: true, force: true }) },
  analysis(simulated("64x32"), 2_048),
]);
addRatio(
  `figures and report (${seconds(withReport).toFixed(2)} s), against \`--json\` alone, 2,048 blocks`,
  withReport,
  jsonOnly,
  5,
);

if (maxBlocks >= 1_320_000) {
  const dumpOf = (launches, blocks) =>
    cached(`${launches}-launches`, (path) => writeLaunches(path, { launches, blocks }));
  const [many, one] = takeTurns([analysis(dumpOf(10_000, 132), 1_320_000), analysis(dumpOf(1, 1_320_000), 1_320_000)]);
  addRatio(`10,000 launches of 132 blocks (${seconds(many).toFixed(1)} s), against one of 1,320,000`, many, one, 8);
}

console.log();
row(["quantity", "median", "worst round", "target: at most", "met"]);
row(["---", "---:", "---:", "---:", "---"]);
for (const target of targets) row(target);
