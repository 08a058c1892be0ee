import { overviewFigure } from "@gridtrace/figures";
import { printFinding } from "../study/finding.ts";
import { libraryTimeline } from "../study/libraries.ts";
import { loadRun } from "../study/runs.ts";

// The overview's numbers and claims are those of the findings.
printFinding({
  values: {},
  figures: {
    timeline: libraryTimeline(await loadRun("h100-library-kernels")),
    overview: overviewFigure(await loadRun("h100-2d-random")),
  },
  claims: {},
});
