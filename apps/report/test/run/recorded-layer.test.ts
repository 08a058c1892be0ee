import { expect, test } from "vitest";
import { TOPICS } from "../../src/run/topics.ts";
import { reportedRun } from "../../src/run/view.ts";
import { analyseRun } from "../../src/study/runs.ts";

test("a recorded layer's page has no warning, and says which launch's repeats it describes", async () => {
  const { warnings, launch, result, shownLaunch } = reportedRun(await analyseRun("h100-layer-graph")).view;
  expect(warnings).toEqual([]);
  const { text } = TOPICS.find(({ anchor }) => anchor === "repeatability");
  expect(JSON.stringify(text(launch, result, shownLaunch))).toContain("about launch 0 and its repeats");
  expect(JSON.stringify(text(launch, result, 6))).not.toContain("about launch");
});
