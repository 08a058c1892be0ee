import { readFileSync } from "node:fs";
import { readDump } from "@gridtrace/collector";
import { expect, test } from "vitest";
import { blocksPerSmOf, estimateLaunch } from "../../src/occupancy/index.ts";

const gpu = (computeCapability, smLimits = {}) => ({ id: null, device: { computeCapability, smCount: 100 }, smLimits });
const shape = (threads, registers, sharedBytes, blocks = 1) => ({
  threads: [threads, 1, 1],
  registers,
  sharedBytes,
  grid: [blocks, 1, 1],
});

test.each(["layer-eager", "library-kernels", "llama-layer"])(
  "blocks per SM are those that the occupancy API gave in %s",
  async (name) => {
    const bytes = readFileSync(new URL(`../../../../data/h100/${name}.csv.gz`, import.meta.url));
    const { run } = await readDump({ name, bytes });
    const known = run.shapes.filter(({ blocksPerSm }) => blocksPerSm !== undefined);
    expect(known.length).toBeGreaterThan(3);
    expect(known.map((own) => blocksPerSmOf(own, run.gpus[0]))).toEqual(known.map(({ blocksPerSm }) => blocksPerSm));
  },
);

test.each([
  ["blocks", "8.6", shape(32, 16, 0), 16],
  ["threads", "8.6", shape(1024, 16, 0), 1],
  ["registers, which each scheduler has a quarter of", "9.0", shape(32, 168, 0), 12],
  ["shared memory, with the driver's 1 KiB", "8.0", shape(128, 32, 41 * 1024), 3],
  ["shared memory, before Ampere", "7.0", shape(128, 32, 24 * 1024), 4],
  ["nothing known", "99.0", shape(128, 32, 0), null],
])("the limit set by %s", (_, capability, launch, expected) => {
  expect(blocksPerSmOf(launch, gpu(capability))).toBe(expected);
});

test("a small grid and a partial last wave leave SMs idle, and a wave that reaches every SM does not", () => {
  const estimate = (blocks) => estimateLaunch(shape(1024, 32, 0, blocks), gpu("9.0"));
  expect(estimate(25)).toEqual({ blocksPerSm: 2, waves: 0.125, smallGrid: 0.75, partialWave: 0 });
  expect(estimate(220)).toEqual({ blocksPerSm: 2, waves: 1.1, smallGrid: 0, partialWave: 0.4 });
  expect(estimate(300)).toMatchObject({ smallGrid: 0, partialWave: 0 });
});
