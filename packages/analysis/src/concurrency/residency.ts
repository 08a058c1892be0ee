import type { AlignedTrace } from "@gridtrace/trace";
import { inChunks, roundSignificant } from "../numeric/index.ts";
import type { Phases, Residency } from "./result.ts";
import { hasEnds, type TimedTrace } from "./timed-trace.ts";

const DEVICE_BINS = 160;

export interface TimeTotals {
  span: number;
  /** The sum of all runtimes. */
  busy: number;
  zeroLengthBlocks: number;
}

export function timeTotals({ start, end, count }: TimedTrace): TimeTotals {
  const totals = { span: start[count - 1] ?? 0, busy: 0, zeroLengthBlocks: 0 };
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) {
      if (end[row] > totals.span) totals.span = end[row];
      if (end[row] > start[row]) totals.busy += end[row] - start[row];
      else totals.zeroLengthBlocks++;
    }
  });
  return totals;
}

export function deviceResidency(trace: TimedTrace, span: number): Residency {
  const [mean] = binnedResidency(trace, span, DEVICE_BINS, null, 1);
  const rounded: number[] = [];
  for (let bin = 0; bin < DEVICE_BINS; bin++) rounded.push(Math.round(mean[bin] * 10) / 10);
  return { binWidth: span / DEVICE_BINS, mean: rounded };
}

/** Mean resident blocks in each of `bins` equal spans of the launch, for every SM that ran a block. */
export function residencyBySm(aligned: AlignedTrace, bins: number): { smid: number; mean: Float64Array }[] {
  if (!hasEnds(aligned) || aligned.smid === null) return [];
  const sms = Array.from(new Set(aligned.smid)).sort((a, b) => a - b);
  const { span } = timeTotals(aligned);
  const series = binnedResidency(aligned, span, bins, aligned.smid, sms[sms.length - 1] + 1);
  return sms.map((smid) => ({ smid, mean: series[smid] }));
}

/** Exact: a start adds the rest of its bin and the whole of every later bin, and an end takes the same away. */
function binnedResidency(
  { start, end, count }: TimedTrace,
  span: number,
  bins: number,
  seriesOfRow: Uint16Array | null,
  seriesCount: number,
): Float64Array[] {
  const stride = bins + 1;
  const withinBin = new Float64Array(stride * seriesCount);
  const afterBin = new Int32Array(stride * seriesCount);
  const scale = bins / span;
  inChunks(count, (first, limit) => {
    for (let row = first; row < limit; row++) {
      if (end[row] <= start[row]) continue;
      const base = seriesOfRow === null ? 0 : seriesOfRow[row] * stride;
      const from = start[row] * scale;
      const to = end[row] * scale;
      withinBin[base + (from | 0)] += (from | 0) + 1 - from;
      withinBin[base + (to | 0)] -= (to | 0) + 1 - to;
      afterBin[base + (from | 0)]++;
      afterBin[base + (to | 0)]--;
    }
  });
  return Array.from({ length: seriesCount }, (_, series) => {
    const mean = withinBin.subarray(series * stride, series * stride + bins);
    let carried = 0;
    for (let bin = 0; bin < bins; bin++) {
      mean[bin] = Math.max(0, mean[bin] + carried);
      carried += afterBin[series * stride + bin];
    }
    return mean;
  });
}

export function splitPhases({ start, end, count }: TimedTrace, { span, busy }: TimeTotals, fullAt: number): Phases {
  const lastStart = start[count - 1];
  let busyInRamp = 0;
  let busyInTail = 0;
  for (let row = 0; start[row] < fullAt; row++) busyInRamp += Math.max(0, Math.min(end[row], fullAt) - start[row]);
  for (let row = 0; row < count; row++) if (end[row] > lastStart) busyInTail += end[row] - lastStart;
  return {
    ramp: phase(0, fullAt, busyInRamp),
    steady: phase(fullAt, lastStart, busy - busyInRamp - busyInTail),
    tail: phase(lastStart, span, busyInTail),
  };
}

function phase(from: number, to: number, busy: number): Phases["ramp"] {
  return {
    from: roundSignificant(from, 7),
    to: roundSignificant(to, 7),
    meanResident: to > from ? roundSignificant(busy / (to - from), 4) : null,
  };
}
