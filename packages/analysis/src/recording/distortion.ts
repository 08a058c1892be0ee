// Compute Sanitizer's patches slow kernels. Release 1.1 always recorded with them, and `record --sanitizer` still does.
import { type AlignedTrace, formatCount, formatPercent, WARP_SIZE, type Warning } from "@gridtrace/trace";
import { max } from "d3-array";

/**
 * An SM runs the patches of its warps one after another, so their cost is per warp and SM. The figures were measured on
 * an H100. The start patch often hides behind waits for memory, so its figure is the worst seen,
 * and it takes a larger share to warn.
 */
const PATCHES = {
  ends: { nsPerWarp: 250, warnAbove: 0.05 },
  starts: { nsPerWarp: 6, warnAbove: 0.1 },
} as const;

/** Above this, the estimate's own error leaves no more to say than "most". */
const MOST = 0.6;

interface RecordingCost {
  warpsPerSm: number;
  /** Estimated. */
  addedNs: number;
  /** Of the recorded span. It may exceed 1, since the cost per warp varies by about half between kernels. */
  share: number;
}

function blocksOnBusiestSm(smid: Uint16Array): number {
  const blocks = new Uint32Array((max(smid) ?? 0) + 1);
  for (const sm of smid) blocks[sm]++;
  return max(blocks) ?? 0;
}

/** What the recorder's patches added to a launch. Null where it has none, or the dump cannot tell. */
export function recordingCost({ meta, smid, start, end, unit, firstWave }: AlignedTrace): RecordingCost | null {
  const { producer, threads, ends, kept } = meta.settings;
  // Only the later recorder says what it kept. Unless it says `patched`, it splices its stamps in.
  const isPatched = producer === "recorder" && (ends === "patched" || (ends !== "spliced" && kept === undefined));
  if (!isPatched || !threads || !smid || unit !== "ns") return null;
  // The starts of a single wave say nothing of how long it ran.
  if (!end && !firstWave.includes(0)) return null;
  const warpsPerSm = blocksOnBusiestSm(smid) * Math.ceil((threads[0] * threads[1] * threads[2]) / WARP_SIZE);
  const addedNs = warpsPerSm * PATCHES[end ? "ends" : "starts"].nsPerWarp;
  return { warpsPerSm, addedNs, share: addedNs / Math.max(max(end ?? start) ?? 0, 1) };
}

export function distortionWarning(aligned: AlignedTrace): Warning | null {
  const cost = recordingCost(aligned);
  const { nsPerWarp, warnAbove } = PATCHES[aligned.end ? "ends" : "starts"];
  if (!cost || cost.share <= warnAbove) return null;
  const warps = `An SM ran ${formatCount(cost.warpsPerSm)} of its warps`;
  const part = cost.share > MOST ? "most" : `about ${formatPercent(cost.share)}`;
  return {
    code: "recording-slowed",
    message: aligned.end
      ? `Recording probably slowed this kernel. ${warps}, and recording a warp's end takes about ${nsPerWarp} ns: ${part} of the time shown. Record it again with this release and without --sanitizer, which costs far less.`
      : `Recording may have slowed this kernel. ${warps}, and recording starts takes up to ${nsPerWarp} ns per warp: ${part} of the time shown. Time it without the recorder to check.`,
  };
}
