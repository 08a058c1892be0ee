import { NONE, PROFILER_STEP, type Range, type Run, type Warning } from "@gridtrace/trace";
import { estimateLaunch, type LaunchEstimate } from "../occupancy/index.ts";
import type { Launch } from "./result.ts";

/** Shared by the launches that have none, of which a profile may hold a million. */
const NO_WARNINGS: Warning[] = [];

/** The innermost operator at or above a range, or else that range itself. A profiler's step is no operator. */
export function operatorOf(ranges: readonly Range[], index: number): Range | undefined {
  // A stored file may name any parent, so the walk is bounded.
  let range: Range | undefined = ranges[index];
  for (let depth = 0; range && depth < ranges.length; depth++) {
    if (range.kind === "operator") return range;
    range = range.parent === null ? undefined : ranges[range.parent];
  }
  return PROFILER_STEP.test(ranges[index]?.name ?? "") ? undefined : ranges[index];
}

/** A name that all launches have, as from an NVTX range around the whole step, tells none of them from another. */
function namesOnlyTheWhole({ launches, ranges, kernels }: Run): boolean {
  const first = operatorOf(ranges, launches.range[0]);
  if (first?.kind !== "nvtx" || kernels.length < 2) return false;
  return launches.range.every((range) => operatorOf(ranges, range)?.name === first.name);
}

/** What is known of each launch without looking at its blocks. */
export function listLaunches(run: Run, id: string): Launch[] {
  const { launches, shapes, kernels, gpus, streams, ranges } = run;
  const isMixed = new Set(gpus.map(({ device }) => device.name)).size > 1;
  const estimates = gpus.map((): (LaunchEstimate | undefined)[] => []);
  const hasOperators = !namesOnlyTheWhole(run);
  return Array.from(launches.shape, (shapeIndex, index): Launch => {
    const [shape, gpu, range] = [shapes[shapeIndex], gpus[launches.gpu[index]], launches.range[index]];
    const known = estimates[launches.gpu[index]];
    known[shapeIndex] ??= estimateLaunch(shape, gpu);
    return {
      run: id,
      label: launches.labels.get(index) ?? String(index),
      kernel: shape.kernel === null ? undefined : kernels[shape.kernel],
      stream: launches.stream[index] === NONE ? undefined : streams[launches.stream[index]],
      gpu: gpu.id ?? undefined,
      device: isMixed ? gpu.device : undefined,
      grid: shape.grid ?? null,
      threads: shape.threads,
      cluster: shape.cluster,
      registers: shape.registers,
      sharedBytes: shape.sharedBytes,
      estimate: known[shapeIndex],
      operator: range === NONE || !hasOperators ? undefined : operatorOf(ranges, range)?.name,
      range: range === NONE ? undefined : range,
      unstamped: launches.unstamped.get(index),
      unit: "ns",
      blocks: null,
      warnings: NO_WARNINGS,
    };
  });
}
