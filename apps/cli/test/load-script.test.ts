import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, it, vi } from "vitest";
import { loadScript } from "../src/start/load-script.ts";
import { scratchDir } from "./run-cli.ts";

afterEach(() => vi.restoreAllMocks());

function storedScript() {
  const path = join(scratchDir(), "answer");
  writeFileSync(`${path}.cjs`, "(function (module) { module.exports.default = async () => 42; })");
  const name = pathToFileURL(path).href;
  loadScript(name).store();
  return name;
}

it("starts from the bytecode that this Node stored", async () => {
  const { script, run } = loadScript(storedScript());
  expect([script.cachedDataRejected, await run()]).toEqual([false, 42]);
});

it.each([
  ["versions", { ...process.versions, node: "20.0.0" }],
  ["config", { ...process.config, variables: { ...process.config.variables, node_shared: "other" } }],
])("keeps bytecode from V8 under a Node with other %s", async (property, value) => {
  const name = storedScript();
  vi.spyOn(process, property, "get").mockReturnValue(value);
  const { script, run } = loadScript(name);
  expect([script.cachedDataRejected, await run()]).toEqual([undefined, 42]);
});
