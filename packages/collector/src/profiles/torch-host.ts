import { NONE, PROFILER_STEP, type Range } from "@gridtrace/trace";
import { Column } from "./column.ts";
import { Host, type HostRange, type HostThread } from "./host.ts";
import { shapesOf, sourceLineOf } from "./torch-text.ts";

export type Args = Record<string, unknown>;

/** An event on a thread of the host. */
interface HostEvent {
  thread: HostThread;
  name: string;
  startNs: number;
  endNs: number;
  args: Args;
}

/** Columns beside a thread's ranges. */
interface Links {
  externalId: Column;
  /** Autograd's number for a forward operator, plus 1; its negative for the backward one; else 0. */
  sequence: Column;
  /** Traces of 2021 give each operator its call stack, and have no events for functions. */
  source: Map<number, number>;
}

export function externalIdOf(args: Args): number {
  return Number(args["External id"] ?? args["external id"] ?? 0);
}

/** The operators, annotations and Python functions of a torch.profiler trace. */
export class TorchHost extends Host {
  private readonly links = new Map<HostThread, Links>();
  private readonly sourceIndices = new Map<string, number>();
  private forwardOperators?: Map<number, HostRange>;

  addRange({ thread, name, startNs, endNs, args }: HostEvent, kind: Range["kind"]): void {
    const dimensions = JSON.stringify(args["Input Dims"] ?? args["Input dims"] ?? []);
    const label = this.labelOf(`${kind}${dimensions}${name}`, () => ({
      // Before 2022, annotations had the category of operators.
      kind: PROFILER_STEP.test(name) ? "nvtx" : kind,
      name,
      shapes: shapesOf(dimensions),
    }));
    const index = thread.ranges.add(startNs, endNs, label);
    const links = this.linksOf(thread);
    const sequence = Number(args["Sequence number"] ?? -1) + 1;
    links.externalId.push(externalIdOf(args));
    links.sequence.push(args["Fwd thread id"] ? -sequence : sequence);
    if (typeof args["Call stack"] !== "string") return;
    const sources = args["Call stack"].split(";").map((frame) => this.sourceIndexOf(frame));
    links.source.set(index, sources.find((source) => source !== NONE) ?? NONE);
  }

  /** Whether the function was the user's, and so was kept. */
  addFunction({ thread, name, startNs, endNs }: HostEvent): boolean {
    const source = this.sourceIndexOf(name);
    if (source !== NONE) thread.frames.add(startNs, endNs, source);
    return source !== NONE;
  }

  /** The ranges that have these external ids. */
  rangesWith(externalIds: ReadonlySet<number>): Map<number, HostRange> {
    const found = new Map<number, HostRange>();
    for (const [thread, { externalId }] of externalIds.size > 0 ? this.links : []) {
      for (const [index, id] of externalId.all().entries()) if (externalIds.has(id)) found.set(id, { thread, index });
    }
    return found;
  }

  /** The backward pass has no Python above it, so its operators take the line of their forward operator. */
  override sourceOf(range: HostRange): string | undefined {
    if (this.sources.length === 0) return undefined;
    const forward = this.forwardOf(range);
    return (forward && this.ownSourceOf(forward)) ?? this.ownSourceOf(range);
  }

  private ownSourceOf(range: HostRange): string | undefined {
    return this.sources[this.linksOf(range.thread).source.get(range.index) ?? NONE] ?? super.sourceOf(range);
  }

  private forwardOf({ thread, index }: HostRange): HostRange | undefined {
    const { sequence } = this.linksOf(thread);
    let backward = index;
    while (backward !== NONE && !(sequence.at(backward) < 0)) backward = thread.ranges.parentOf(backward);
    if (backward === NONE) return undefined;
    this.forwardOperators ??= this.findForwardOperators();
    return this.forwardOperators.get(-sequence.at(backward));
  }

  /** Operators that need no gradient repeat the coming number, so the last to have it made the node. */
  private findForwardOperators(): Map<number, HostRange> {
    const operators = new Map<number, HostRange>();
    for (const [thread, { sequence }] of this.links) {
      for (const [index, number] of sequence.all().entries()) if (number > 0) operators.set(number, { thread, index });
    }
    return operators;
  }

  private linksOf(thread: HostThread): Links {
    let links = this.links.get(thread);
    if (!links) {
      links = { externalId: new Column(), sequence: new Column(), source: new Map() };
      this.links.set(thread, links);
    }
    return links;
  }

  private sourceIndexOf(frame: string): number {
    // A built-in's name holds an address, so there is no end of them.
    if (frame.startsWith("<")) return NONE;
    let index = this.sourceIndices.get(frame);
    if (index === undefined) {
      const source = sourceLineOf(frame);
      index = source === undefined ? NONE : this.sources.push(source) - 1;
      this.sourceIndices.set(frame, index);
    }
    return index;
  }
}
