// Node 20 keeps no compiled code between runs, and compiling takes longer than analysing a small dump. So the command and
// each worker are one script, whose bytecode the build stores beside it.
import type { Script } from "node:vm";

// Not imported: an import of node:fs from a module loads its streams and promises too, which takes several milliseconds.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const vm = process.getBuiltinModule("node:vm");

// Node 20 optimises functions so eagerly that, on a small dump, compiling them costs more than it saves. Later releases lack the flag.
if (process.versions.v8.startsWith("11."))
  process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=400000");

export interface LoadedScript {
  script: Script;
  /** Stores the bytecode that has been compiled so far. */
  store: () => void;
  /** Its default export. */
  run: (...args: unknown[]) => Promise<unknown>;
}

/** V8 checks only its own version, and can crash on the bytecode of another build of Node that has the same. */
function thisNode(): string {
  return JSON.stringify([process.platform, process.versions, process.config]);
}

/** Runs the top level of dist/NAME.cjs. */
export function loadScript(name: string): LoadedScript {
  const url = new URL(`${name}.cjs`, import.meta.url);
  const filename = fileURLToPath(url);
  const [cachePath, builderPath] = [`${filename}.cache`, `${filename}.cached-by`];
  const fits = existsSync(builderPath) && readFileSync(builderPath, "utf8") === thisNode();
  const cachedData = fits ? readFileSync(cachePath) : undefined;
  const script = new vm.Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = { exports: {} as { default: LoadedScript["run"] } };
  script.runInThisContext()(module, createRequire(url), url.href);
  const store = (): void => {
    writeFileSync(cachePath, script.createCachedData());
    writeFileSync(builderPath, thisNode());
  };
  return { script, store, run: module.exports.default };
}
