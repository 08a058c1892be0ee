// A run is tables, with the launch as the root. Blocks are a launch's optional detail: a profile has none.
import type { DumpMeta } from "./dump-meta.ts";
import type { Dim3 } from "./grid.ts";
import type { Trace } from "./trace.ts";
import type { Warning } from "./warning.ts";

export type LaunchIndex = number;
export type KernelIndex = number;
export type RangeIndex = number;
/** In a column of indices or ids. In a column of times, "not known" is NaN. */
export const NONE = -1;

/** What one SM can hold, as far as the file says. What it leaves out is looked up by compute capability. */
export interface SmLimits {
  threads?: number;
  registers?: number;
  sharedBytes?: number;
  blocks?: number;
  warpSize?: number;
}

export interface Gpu {
  /** The device number or rank, as the file spells it. Null where it does not say. */
  id: string | null;
  device: DumpMeta["device"];
  smLimits: SmLimits;
  /** As `DumpMeta.gpuKey`. No result holds it. */
  key?: string;
}

/** How a kernel was launched. A program has few of these however long it runs, so each is stored once. */
export interface LaunchShape {
  /** Null where the file names no kernel. */
  kernel: KernelIndex | null;
  grid?: Dim3;
  threads?: Dim3;
  cluster?: Dim3;
  /** Per thread. */
  registers?: number;
  /** Per block, static and dynamic together. */
  sharedBytes?: number;
  /** The limit that the occupancy API gave. */
  blocksPerSm?: number;
}

/** Parallel columns, a row per launch in the order of the input. A large profile has a million rows. */
export interface LaunchTable {
  count: number;
  /** Indices into the run's `shapes`, `gpus`, `streams` and `ranges`. The last two may be `NONE`. */
  shape: Int32Array;
  gpu: Int32Array;
  stream: Int32Array;
  /** The innermost range that was open when the host issued it. */
  range: Int32Array;
  /** The whole launch, as the driver timed it. NaN where only its blocks were timed. */
  startNs: Float64Array;
  endNs: Float64Array;
  /** When the host's launch call began. The nodes of one graph replay share it. */
  issuedNs: Float64Array;
  /** The rest is sparse. Its blocks, where they were recorded. */
  blocks: Map<LaunchIndex, Trace>;
  /** Why the recorder let it run without stamps. */
  unstamped: Map<LaunchIndex, string>;
  /** Its name or number in the input, where that is not its index. */
  labels: Map<LaunchIndex, string>;
}

/** A stretch of the host's time that has a name. */
export interface Range {
  /** `operator` is a framework's, such as aten::mm. `nvtx` is the program's own mark, ProfilerStep#N among them. */
  kind: "operator" | "nvtx";
  name: string;
  parent: RangeIndex | null;
  startNs: number;
  endNs: number | null;
  /** Of the operator's inputs, such as `[8192, 768], [768, 50257]`. */
  shapes?: string;
  /** The innermost line of the user's code, such as `model.py:212`. Never a folder: paths are private. */
  source?: string;
}

/** The name of the range that torch.profiler puts around each step. */
export const PROFILER_STEP = /^ProfilerStep\b/;

export const COPY_KINDS = ["host-to-device", "device-to-host", "device-to-device", "peer", "memset"] as const;

export interface Copy {
  kind: (typeof COPY_KINDS)[number];
  /** As `Gpu.id`. Null stands for the only GPU. */
  gpu: string | null;
  stream: string | null;
  bytes: number | null;
  startNs: number;
  endNs: number;
  issuedNs?: number;
  range?: RangeIndex;
}

export interface Run {
  /** Every time in these tables counts from this raw reading, which lies on the axis of the blocks' global timer. */
  originNs: bigint;
  /** Names, as the file spells them. */
  kernels: string[];
  shapes: LaunchShape[];
  gpus: Gpu[];
  streams: string[];
  launches: LaunchTable;
  /** Those that hold a launch or a copy, with their ancestors, and the profiler's steps. */
  ranges: Range[];
  copies: Copy[];
  /** About the file as a whole, such as that it is cut off. Those about one launch's blocks are on its `Trace`. */
  warnings: Warning[];
}
