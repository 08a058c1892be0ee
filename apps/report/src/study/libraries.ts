import { type Figure, relabelled } from "@gridtrace/figures";
import { shortKernelNames } from "@gridtrace/trace";
import { figureOf, known } from "./finding.ts";
import type { BundledRun } from "./runs.ts";

/** The kernels of the run h100-library-kernels, each with a part of the name under which it ships. */
export const LIBRARIES = [
  { title: "cuBLAS GEMM", kernel: /nvjet/ },
  { title: "FlashAttention-2", kernel: /flash_fwd/ },
  { title: "cuDNN attention", kernel: /sdpa/ },
  { title: "cuDNN convolution", kernel: /^(?!.*sdpa).*fprop/ },
] as const;

/** That run's timeline, with the names that the text uses in its legend. */
export function libraryTimeline(run: BundledRun): Figure {
  const names = [...shortKernelNames(run.launches)];
  const labels = LIBRARIES.map(({ title, kernel }) => [known(names.find(([full]) => kernel.test(full)))[1], title]);
  return relabelled(figureOf(run, "timeline"), Object.fromEntries(labels));
}
