// gridtrace's own dumps say what their launches, clocks and units are, so nothing here is inferred from the values.
import {
  type Dump,
  dumpOf,
  launchOfBlocks,
  PROFILER_STEP,
  quoted,
  type Range,
  type RangeIndex,
  Refusal,
} from "@gridtrace/trace";
import { group } from "d3-array";
import { atLine, headLines, LineCursor, lineChunks } from "../bytes/lines.ts";
import type { Source } from "../bytes/source.ts";
import { type Layout, layoutOf } from "../columns/layout.ts";
import { isAnalysable } from "../columns/meanings.ts";
import type { ReadSettings } from "../columns/read-options.ts";
import { isEndRole, isOptionalRole, isTimeRole } from "../columns/roles.ts";
import { type Header, headerIn } from "../delimited/find-header.ts";
import { readTable } from "../delimited/read-table.ts";
import { DELIMITER_NAMES, widthOf } from "../delimited/split.ts";
import { tracesIn } from "../launches/assemble.ts";
import { buildRun, type RunParts } from "../launches/build-run.ts";
import { type Context, refusalAt } from "../launches/context.ts";
import { sharedMeta } from "../launches/devices.ts";
import { missingBlocks } from "../launches/missing.ts";
import { type Group, groupsOf } from "../launches/split.ts";
import { checkStrayRows } from "../launches/stray-rows.ts";
import { dropUnwritten, withoutColumns } from "../launches/unwritten.ts";
import { BLANK_ID, firstWhere, keysOf } from "../rows/columns.ts";
import { withFacts } from "../rows/declarations.ts";
import { commentOf } from "../rows/line-log.ts";
import type { ReadAids } from "../rows/records.ts";
import { plainRecords, type Records, readingOf } from "../rows/records.ts";
import { RowTable } from "../rows/row-table.ts";
import { lostFromLaunch, lostFromRecording } from "./losses.ts";
import { checkVersion, type LaunchLine, OwnLines, type Recording } from "./own-lines.ts";

/** The `gridtrace_format` that the file declares, if it is one of ours. */
export function ownVersionOf({ headText }: Source): string | undefined {
  return /^[ \t,;"]{0,9}#+ *gridtrace_format *[=:] *([\w.]*)/m.exec(headText)?.[1];
}

function headerOf(lines: string[], settings: ReadSettings): Header | undefined {
  for (const [index, text] of lines.entries()) {
    if (commentOf(text) !== null) continue;
    const [header] = headerIn(text, index + 1, [...DELIMITER_NAMES.keys()], settings, isAnalysable);
    if (header) return { ...header, names: header.names.slice(0, widthOf(header.names)) };
  }
  return undefined;
}

/** A counter is in cycles and the timer in nanoseconds, unless a name or a flag says otherwise. */
function ownLayout({ names, line }: Header, settings: ReadSettings): Layout {
  const layout = atLine(line, () => layoutOf(names, settings));
  for (const column of layout.columns) {
    if (isTimeRole(column.role ?? "")) column.unit ??= column.role?.startsWith("clock") ? "cycles" : "ns";
  }
  return layout;
}

async function readRecords(source: Source, log: OwnLines, settings: ReadSettings, aids: ReadAids): Promise<Records> {
  const lines = headLines(source);
  const header = headerOf(lines, settings);
  if (header) {
    log.delimiter = header.delimiter;
    return readTable(
      source,
      { lines, header, layout: ownLayout(header, settings), log, allowsBlankIds: true },
      settings,
      aids,
    );
  }
  const cursor = new LineCursor();
  const take = (text: string, line: number, ended: boolean): void => {
    if (log.takeAside(text, line, 0, ended)) return;
    throw new Refusal(`${quoted(text)} is no comment, and no line of column names stands above it. Restore that line.`);
  };
  for await (const chunk of lineChunks(source.chunks)) {
    for (let at = 0; at < chunk.length; ) at = cursor.take(chunk, at, take);
  }
  const layout: Layout = { columns: [], clock: { kind: "global", why: "the driver timed each launch" } };
  return { ...plainRecords({ table: new RowTable([]), layout }, "launch lines alone"), ...log.summary() };
}

/** Adds to `kept` the ranges that are asked for, each after its ancestors. */
function rangeKeeper({ ranges }: Recording, kept: Range[]): (id: string | undefined) => RangeIndex | undefined {
  const indices = new Map<string | undefined, RangeIndex>();
  return (id: string | undefined): RangeIndex | undefined => {
    const chain = new Set<string>();
    for (let next = id; next !== undefined && ranges.has(next) && !indices.has(next) && !chain.has(next); ) {
      chain.add(next);
      next = ranges.get(next)?.rangeId;
    }
    for (const link of [...chain].reverse()) {
      const { rangeId, ...range } = ranges.get(link) as Omit<Range, "parent"> & { rangeId?: string };
      indices.set(link, kept.push({ ...range, parent: indices.get(rangeId) ?? null }) - 1);
    }
    return indices.get(id);
  };
}

/** The blocks of one launch. All launches share the file's columns, so each leaves empty those that it lacks. */
function blocksOf(own: Group, line: LaunchLine | undefined, context: Context): RunParts["launches"] {
  const { rows } = own;
  const meta = line ? withFacts(line.base, { settings: line.settings }) : own.meta;
  const blank = keysOf(rows.ids).filter((role) => isOptionalRole(role) && rows.ids[role]?.includes(BLANK_ID));
  const absent = meta.settings.ends === "none" ? [...blank, ...keysOf(rows.times).filter(isEndRole)] : blank;
  const warnings = line ? lostFromLaunch(line, rows.count) : [];
  const written = dropUnwritten(withoutColumns(rows, absent), context, warnings);
  if (written.count === 0) return [];
  const isOneLaunch = own.launch !== undefined && !context.settings.repeatedIds;
  return tracesIn({ ...own, rows: written, meta }, warnings, context, isOneLaunch).map(({ trace }) => {
    if (trace.smClock && line?.clockStep) trace.smClock.precision = line.clockStep;
    if (trace.globalClock && line?.globalStep) trace.globalClock.precision = line.globalStep;
    for (const stamps of [trace.smClock, trace.globalClock]) if (stamps && line?.neverWraps) stamps.neverWraps = true;
    return { item: launchOfBlocks(trace), meta, file: "" };
  });
}

function addRecording(run: RunParts, recording: Recording, groups: Group[], log: OwnLines, context: Context): void {
  const { launches: lines, devices, ranges, copies } = recording;
  const keepRange = rangeKeeper(recording, run.ranges);
  const byLaunch = group(groups, ({ launch }) => launch);
  const first = run.launches.length;
  const rowless: LaunchLine[] = [];
  for (const line of lines.values()) {
    const { startNs, endNs, issuedNs, unstamped, id: label } = line;
    const found = (byLaunch.get(label) ?? []).flatMap((own) => blocksOf(own, line, context));
    if (found.length === 0) rowless.push(line);
    if (found.length === 0 && startNs !== undefined) {
      const meta = withFacts(line.base, { settings: line.settings });
      const { kernel, stream, grid, threads, cluster, registers, sharedBytes, blocksPerSm } = meta.settings;
      const item = { kernel, stream, grid, threads, cluster, registers, sharedBytes, blocksPerSm, unstamped, label };
      found.push({ item, meta, file: "" });
    }
    for (const launch of found) {
      Object.assign(launch.item, { startNs, endNs, issuedNs, range: keepRange(line.rangeId) });
      launch.smLimits = devices.get(String(launch.meta.device.id))?.smLimits;
      run.launches.push(launch);
    }
  }
  const unlisted = groups.filter(({ launch }) => launch === undefined || !lines.has(launch));
  const { rows, launch } = unlisted.find((own) => own.launch !== undefined) ?? {};
  if (rows && lines.size > 0) {
    const reason = `no launch line describes this row's launch, ${quoted(launch ?? "")}. Correct the cell, or restore that line.`;
    throw refusalAt(context, rows, 0, reason);
  }
  checkStrayRows(unlisted, context);
  for (const own of unlisted) {
    const meta = log.metaOn(undefined, recording, own.meta);
    for (const found of blocksOf({ ...own, meta }, undefined, context)) run.launches.push(found);
  }

  for (const { base, rangeId, ...copy } of copies) {
    run.copies.push({ item: { ...copy, range: keepRange(rangeId) }, meta: base, file: "" });
  }
  for (const [id, { name }] of ranges) if (PROFILER_STEP.test(name)) keepRange(id);
  const lost = [...context.records.warnings, ...lostFromRecording(recording, rowless)];
  const traces = run.launches.slice(first).flatMap(({ item }) => item.blocks ?? []);
  for (const { warnings } of traces.length > 0 ? traces : [run]) warnings.push(...lost);
}

export async function readOwnDump(source: Source, settings: ReadSettings, aids: ReadAids): Promise<Dump> {
  // The columns of a newer format could mean anything, so this comes first.
  checkVersion(ownVersionOf(source) ?? "");
  const log = new OwnLines();
  const records = await readRecords(source, log, settings, aids);
  const context = { records, settings };
  const { recordings, originNs = 0n } = log;
  const byRecording = group(groupsOf(records.table.rows(), context), ({ rows }) =>
    firstWhere(recordings.length, (index) => recordings[index].firstRow > rows.sourceRow(0)),
  );
  const run: RunParts = { originNs, launches: [], copies: [], ranges: [], warnings: [] };
  for (const [index, recording] of recordings.entries()) {
    addRecording(run, recording, byRecording.get(index + 1) ?? [], log, context);
  }
  const { truncation } = records;
  if (run.launches.length === 0) {
    const [reason] = recordings.flatMap(({ leftOut }) => [...leftOut.keys()]).filter(Boolean);
    const cause = truncation
      ? "the file is cut off before the first"
      : reason && `every launch was left out (${reason})`;
    throw new Refusal(`there are no rows of data${cause ? `: ${cause}` : ""}.`);
  }
  const { warnings } = run.launches[run.launches.length - 1].item.blocks ?? run;
  if (truncation && !warnings.some(({ code }) => code === truncation.code)) warnings.unshift(truncation);
  for (const { item } of run.launches) item.blocks?.warnings.push(...missingBlocks(item.blocks));
  return dumpOf(buildRun(run), sharedMeta(run.launches), readingOf(records, "delimited"));
}
