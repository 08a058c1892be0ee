import { type AlignedTrace, counted, formatCount, formatIds, formatTime, shortKernelNames } from "@gridtrace/trace";
import { formatSections } from "../terminal/layout.ts";
import type { ListedBlock, RunningBlock } from "./answer.ts";
import type { OtherLaunch } from "./other-launches.ts";

const MOST_RANGES = 40;

/** The answer in a few lines. `subject` is the block or the time that was asked about. */
export function overlapText(
  aligned: AlignedTrace,
  subject: ListedBlock | number,
  blocks: RunningBlock[],
  others: OtherLaunch[],
): string {
  const { unit, rowKind } = aligned;
  const total = others.reduce((sum, other) => sum + other.blocks.length, blocks.length);
  const own = others.length > 0 ? ` (${formatCount(blocks.length)} of this launch)` : "";
  const howMany = counted(total, rowKind) + own;
  const headline =
    typeof subject === "number"
      ? `At ${formatTime(subject, unit)}, ${howMany} ${total === 1 ? "was" : "were"} running.`
      : `${howMany} ran with ${describeBlock(aligned, subject)}.`;
  if (total === 0) return headline;

  const ownSm = typeof subject === "number" ? null : subject.smid;
  const sameSm = blocks.filter(({ smid }) => smid !== null && smid === ownSm);
  const doubtful = blocks.filter(({ certain }) => !certain);
  const names = shortKernelNames(others);
  const otherLines = others.map(({ launch, kernel, blocks: theirs }) => {
    const shared = theirs.filter(({ smid }) => smid !== null && smid === ownSm).length;
    const name = kernel === null ? "" : ` (${names.get(kernel)})`;
    return `Launch ${launch}${name}: ${counted(theirs.length, rowKind)}${shared > 0 ? `, ${formatCount(shared)} on the same SM` : ""}: ${idsOf(theirs)}`;
  });
  const sections = formatSections([
    ["Ids", aligned.unnumbered ? "" : idsOf(blocks)],
    ["Extent", blocks.length > 0 ? extentOf(aligned, blocks) : ""],
    ["Same SM", idsOf(sameSm)],
    ["Doubtful", doubtful.length > 0 ? `${idsOf(doubtful)} (within the clocks' resolution)` : ""],
    ["Others", otherLines.join("\n")],
  ]);
  return `${headline}\n\n${sections}`;
}

function describeBlock(
  { grid, unit, rowKind }: AlignedTrace,
  { block, bx, by, bz, smid, start, end }: ListedBlock,
): string {
  const coordinates = grid[2] > 1 ? ` (${bx},${by},${bz})` : grid[1] > 1 ? ` (${bx},${by})` : "";
  const place = smid === null ? "" : ` on SM ${smid}`;
  return `${rowKind} ${block}${coordinates}, which ran${place} from ${formatTime(start, unit)} for ${formatTime(end - start, unit)}`;
}

function idsOf(blocks: ListedBlock[]): string {
  return formatIds(
    blocks.map(({ block }) => block),
    MOST_RANGES,
  );
}

/** The box of the grid that holds the blocks. Empty on a 1-D grid, where the ids show it. */
function extentOf({ grid }: AlignedTrace, blocks: ListedBlock[]): string {
  if (grid[1] * grid[2] === 1) return "";
  const axes = (["bx", "by", "bz"] as const).filter((_, axis) => grid[axis] > 1);
  return axes
    .map((axis) => {
      const values = Uint32Array.from(blocks, (block) => block[axis]).sort();
      return `${axis[1]} from ${values[0]} to ${values.at(-1)}`;
    })
    .join(", ");
}
