// What `gridtrace record` adds to a program, from the results of bench/recorder/overhead.py.
import * as z from "zod";
import { readStored } from "./stored-results.ts";

const us = z.number().positive();
/** A copy within a graph can be a kernel to torch.profiler, and is then none in the recording. */
const kernels = z.array(z.object({ profilerUs: us, recordedUs: us.nullable() }));

const schema = z.object({
  hostUsPerLaunch: z.object({ plain: us, recording: us, profiler: us }),
  workloads: z.array(
    z.object({
      name: z.string(),
      plainUs: us,
      recordedUs: us,
      profilerUs: us,
      sameResult: z.boolean().nullable(),
      sameTopFive: z.boolean(),
      topFive: kernels,
      longKernels: kernels,
    }),
  ),
});

export const overhead = readStored(
  { name: "file of recording costs", version: 2, schema },
  "recorder/h100-overhead.json",
);

/** The whole programs among its workloads. The rest are single operators and layers. */
const TITLES: Readonly<Record<string, string>> = {
  "llama-prefill": "Llama prefill",
  "llama-prefill-compiled": "Llama prefill, compiled",
  "llama-decode": "Llama decode",
  "llama-decode-compiled": "Llama decode, compiled",
  "gpt2-training": "GPT-2 training",
  "gpt2-training-compiled": "GPT-2 training, compiled",
  "resnet-50": "ResNet-50",
  "resnet-50-compiled": "ResNet-50, compiled",
  jax: "JAX",
  cupy: "CuPy",
};

/** `recorded` and `profiled` are what each tool adds to the GPU's time for a step, as a share of it. */
export const programs = Object.entries(TITLES).flatMap(([name, title]) =>
  overhead.workloads
    .filter((workload) => workload.name === name)
    .map((workload) => ({
      ...workload,
      title,
      recorded: workload.recordedUs / workload.plainUs - 1,
      profiled: workload.profilerUs / workload.plainUs - 1,
    })),
);

/** How much longer each kernel of 20 µs or more is in a recording than under torch.profiler, as a share. */
export const longKernelCosts = overhead.workloads
  .flatMap(({ longKernels }) => longKernels)
  .flatMap(({ recordedUs, profilerUs }) => (recordedUs === null ? [] : recordedUs / profilerUs - 1));
