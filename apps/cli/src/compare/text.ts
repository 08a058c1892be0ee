import {
  type Comparison,
  describeCauses,
  describeClock,
  describeVerdict,
  formatChange,
  formatInterval,
  mainCause,
} from "@gridtrace/analysis/comparison";
import { counted, EVIDENCE_LABELS, formatTime, shortKernelNames } from "@gridtrace/trace";
import { formatSections, formatTable } from "../terminal/layout.ts";
import { comparisonRows, type Side } from "./rows.ts";

const MOST_KERNELS = 12;

/** Times are those of one launch. */
function kernelTable({ kernels, unmatched, unit }: Comparison): string {
  const listed = [...kernels.map(({ kernel }) => kernel[0]), ...unmatched.map(({ kernel }) => kernel)];
  const names = shortKernelNames(listed.map((kernel) => ({ kernel })));
  const nameOf = (name: string | null, grid: string): string => {
    if (name === null) return `grid ${grid}`;
    return listed.indexOf(name) === listed.lastIndexOf(name) ? `${names.get(name)}` : `${names.get(name)}, ${grid}`;
  };
  const matchedRows = kernels.map((each) => [
    nameOf(each.kernel[0], each.grid[0]),
    ...each.time.map((time) => formatTime(time, unit)),
    formatChange(each.ratio),
    formatInterval(each),
    each.verdict === "cannot-tell" ? "cannot tell" : [each.verdict, mainCause(each)].filter(Boolean).join(": "),
  ]);
  const unmatchedRows = unmatched.map(({ side, kernel, grid, time }) => [
    nameOf(kernel, grid),
    ...(side === "a" ? [formatTime(time, unit), ""] : ["", formatTime(time, unit)]),
    "",
    "",
    `only in ${side.toUpperCase()}`,
  ]);
  const rows = [matchedRows, unmatchedRows].flatMap((part) => part.slice(0, MOST_KERNELS));
  const table = formatTable([["kernel", "A", "B", "change", "95% interval", "verdict"], ...rows]);
  const more = listed.length - rows.length;
  return more > 0 ? `${table}\n  and ${counted(more, "more kernel")}, which --json lists` : table;
}

export function comparisonText(a: Side, b: Side, comparison: Comparison): string {
  const { overall, unit, kernels, unmatched, warnings } = comparison;
  const isProgram = kernels.length + unmatched.length > 1;
  const sourceOf = ({ run }: Side): string => `${run.file} (${EVIDENCE_LABELS[run.evidence]})`;
  const isOneOfMany = overall?.launches.some((count) => count > 1);
  const headings = [a, b].map(({ launch }, i) => `${"AB"[i]}${isOneOfMany ? `, launch ${launch.label}` : ""}`);
  return [
    formatSections([
      ["A", sourceOf(a)],
      ["B", sourceOf(b)],
      ["Verdict", describeVerdict(comparison)],
      ["Changed", overall ? describeCauses(overall, unit) : ""],
      ["SM clock", overall ? describeClock(overall) : ""],
      ["Warnings", warnings.map(({ message }) => message).join("\n")],
    ]),
    isProgram ? kernelTable(comparison) : formatTable([["", ...headings], ...comparisonRows(a, b)]),
  ].join("\n\n");
}
