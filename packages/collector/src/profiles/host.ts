// What the host was doing when it issued each kernel and copy.
import { NONE, nameWithoutPaths, PROFILER_STEP, type Range, type RangeIndex, type RunBuilder } from "@gridtrace/trace";
import { greatest, sum } from "d3-array";
import { Intervals } from "./intervals.ts";

export type RangeLabel = Pick<Range, "kind" | "name" | "shapes">;

export class HostThread {
  /** Labelled by indices from {@link Host.labelOf}. */
  readonly ranges = new Intervals();
  /** The user's Python functions, labelled by indices into {@link Host.sources}. */
  readonly frames = new Intervals();
  private keptIndices?: Int32Array;
  /** All threads of its process. */
  readonly siblings: ReadonlyMap<unknown, HostThread>;

  constructor(siblings: ReadonlyMap<unknown, HostThread>) {
    this.siblings = siblings;
  }

  /** Where each of `ranges` stands in the run, once a launch has needed it, else `NONE`. */
  get kept(): Int32Array {
    this.keptIndices ??= new Int32Array(this.ranges.label.length).fill(NONE);
    return this.keptIndices;
  }
}

/** One range of one thread. */
export interface HostRange {
  thread: HostThread;
  index: number;
}

/** The host's threads, and the ranges and functions that ran on them. */
export class Host {
  readonly sources: string[] = [];
  private readonly labels: RangeLabel[] = [];
  private readonly labelIndices = new Map<string, number>();
  private readonly processes = new Map<unknown, Map<unknown, HostThread>>();
  private readonly mainThreads = new Map<HostThread["siblings"], HostThread | undefined>();

  thread(process: unknown, id: unknown): HostThread {
    let threads = this.processes.get(process);
    if (!threads) {
      threads = new Map();
      this.processes.set(process, threads);
    }
    let thread = threads.get(id);
    if (!thread) {
      thread = new HostThread(threads);
      threads.set(id, thread);
    }
    return thread;
  }

  /** Stores a label once. `key` is any text that determines it. */
  labelOf(key: string, create: () => RangeLabel): number {
    let index = this.labelIndices.get(key);
    if (index === undefined) {
      const label = create();
      index = this.labels.push({ ...label, name: nameWithoutPaths(label.name) }) - 1;
      this.labelIndices.set(key, index);
    }
    return index;
  }

  /** The innermost range around a call on this thread. */
  rangeAt(thread: HostThread, timeNs: number): HostRange | undefined {
    const index = thread.ranges.at(timeNs);
    if (index !== NONE) return { thread, index };
    return thread.ranges.label.length === 0 ? this.mainRangeAt(thread, timeNs) : undefined;
  }

  /** Where the user's code was when this range began. */
  sourceOf({ thread, index }: HostRange): string | undefined {
    const frame = thread.frames.at(thread.ranges.startNs.at(index));
    return frame === NONE ? undefined : this.sources[thread.frames.label.at(frame)];
  }

  /** Adds a range and its ancestors to the run, each once. */
  keep(range: HostRange, run: RunBuilder): RangeIndex {
    const missing: HostRange[] = [];
    let above: HostRange | undefined = range;
    for (; above && above.thread.kept[above.index] === NONE; above = this.parentOf(above)) missing.push(above);
    let parent = above ? above.thread.kept[above.index] : null;
    for (const { thread, index } of missing.reverse()) {
      const { kind, name, shapes } = this.labels[thread.ranges.label.at(index)];
      const [startNs, end] = [thread.ranges.startNs.at(index), thread.ranges.endNs.at(index)];
      const source = this.sourceOf({ thread, index });
      parent = run.addRange({ kind, name, parent, startNs, endNs: Number.isFinite(end) ? end : null, shapes, source });
      thread.kept[index] = parent;
    }
    return parent as RangeIndex;
  }

  /** The profiler's own steps, which count even where they hold no launch. */
  *steps(): Generator<HostRange> {
    const areSteps = this.labels.map(({ name }) => PROFILER_STEP.test(name));
    for (const thread of this.threads()) {
      for (const [index, label] of thread.ranges.label.all().entries()) if (areSteps[label]) yield { thread, index };
    }
  }

  private *threads(): Generator<HostThread> {
    for (const threads of this.processes.values()) yield* threads.values();
  }

  private kindOf({ thread, index }: HostRange): Range["kind"] {
    return this.labels[thread.ranges.label.at(index)].kind;
  }

  private parentOf(range: HostRange): HostRange | undefined {
    const { thread } = range;
    const index = thread.ranges.parentOf(range.index);
    if (index !== NONE) return { thread, index };
    return this.kindOf(range) === "operator"
      ? this.mainRangeAt(thread, thread.ranges.startNs.at(range.index))
      : undefined;
  }

  /** Autograd runs the backward pass on a thread of its own, while the program's thread waits inside its ranges. */
  private mainRangeAt(worker: HostThread, timeNs: number): HostRange | undefined {
    const thread = this.mainThreadOf(worker.siblings);
    if (!thread || thread === worker) return undefined;
    let index = thread.ranges.at(timeNs);
    while (index !== NONE && this.kindOf({ thread, index }) !== "nvtx") index = thread.ranges.parentOf(index);
    return index === NONE ? undefined : { thread, index };
  }

  /** The thread that spends most time in the program's own ranges. */
  private mainThreadOf(threads: HostThread["siblings"]): HostThread | undefined {
    const markedNs = (thread: HostThread): number =>
      sum(thread.ranges.startNs.all(), (startNs, index) =>
        this.kindOf({ thread, index }) === "nvtx" && thread.ranges.parentOf(index) === NONE
          ? thread.ranges.endNs.at(index) - startNs
          : 0,
      );
    if (!this.mainThreads.has(threads)) this.mainThreads.set(threads, greatest(threads.values(), markedNs));
    return this.mainThreads.get(threads);
  }
}
