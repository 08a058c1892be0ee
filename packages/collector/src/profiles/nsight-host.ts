import type { RangeIndex, RunBuilder } from "@gridtrace/trace";
import { PROFILER_STEP } from "@gridtrace/trace";
import { Calls } from "./calls.ts";
import { Host, type RangeLabel } from "./host.ts";
import { checkEventCount } from "./profile-dump.ts";
import type { SqliteFile } from "./sqlite.ts";
import { shapesOf } from "./torch-text.ts";

/** A global thread id holds the process above 24 bits of the thread, and has more digits than a double. */
const THREAD = ['"globalTid" >> 24', '"globalTid" & 0xffffff'];

/** Push/pop and start/end ranges, from the NVTX API and from NVTXT files. Other types are marks and names. */
const IS_RANGE = '"eventType" IN (59, 60, 70, 71)';

/** What torch.autograd.profiler.emit_nvtx appends to an operator's name, and makes each one differ. */
const EMITTED = /, (?:stashed )?(?:seq|op_id|sizes) = .*/s;

function labelOf(name: string, sizes: string | undefined): RangeLabel {
  if (sizes === undefined) return { kind: "nvtx", name };
  // It emits the program's record_function annotations in the same way.
  const isOperator = /^\w+::[\w:]+$|^autograd::|Backward\d*$|^triton_/.test(name) && !PROFILER_STEP.test(name);
  return { kind: isOperator ? "operator" : "nvtx", name, shapes: shapesOf(sizes) };
}

/** The NVTX ranges and CUDA calls of an Nsight Systems export. */
export class NsightHost extends Host {
  /** By process and correlation id, which each process counts for itself. */
  private readonly calls = new Map<unknown, Calls>();

  constructor(file: SqliteFile) {
    super();
    let events = 0;
    const text = 'coalesce("text", (SELECT value FROM StringIds WHERE id = "textId"), \'\')';
    for (const [process, id, start, end, name] of file.rows(
      "NVTX_EVENTS",
      [...THREAD, '"start"', '"end"', text],
      IS_RANGE,
    )) {
      checkEventCount(++events);
      const endNs = Number(end ?? Number.POSITIVE_INFINITY);
      if (endNs >= Number(start))
        this.thread(process, id).ranges.add(Number(start), endNs, this.labelFor(String(name)));
    }
    const columns = [...THREAD, '"start"', '"end"', '"correlationId"'];
    for (const [process, id, start, end, correlation] of file.rows(
      "CUPTI_ACTIVITY_KIND_RUNTIME",
      columns,
      '"correlationId"',
    )) {
      checkEventCount(++events);
      const calls = this.calls.get(process) ?? new Calls();
      this.calls.set(process, calls);
      calls.add(correlation, this.thread(process, id), Number(start), Number(end ?? start));
    }
  }

  /** When and within which range the host issued a kernel or a copy. */
  issueOf(process: unknown, correlation: unknown, run: RunBuilder): { issuedNs?: number; range?: RangeIndex } {
    const call = this.calls.get(process)?.get(correlation);
    const range = call && this.rangeAt(call.thread, call.middleNs);
    return { issuedNs: call?.startNs, range: range && this.keep(range, run) };
  }

  private labelFor(text: string): number {
    const emitted = EMITTED.exec(text);
    const name = emitted ? text.slice(0, emitted.index) : text;
    const sizes = emitted ? (/sizes = (\[[\d[\], ]*\])/.exec(emitted[0])?.[1] ?? "") : undefined;
    return this.labelOf(`${sizes} ${name}`, () => labelOf(name, sizes));
  }
}
