import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import ts from "typescript";
import { root } from "../../scripts/setup.mjs";
import { instrument } from "./switches.mjs";

export const CACHE_DIR = join(root, ".cache/ablation");
const ANALYSIS = join(root, "packages/analysis");
const FOLDERS = ["clocks", "order"];
/** These decide nothing: sentences, schemas, the readers of users' files, and the curves' definitions. */
const LEFT_OUT = /(describe|result|warnings|index|-file|measure-error)\.ts$|\/(curves|orders)\//;

function filesIn(part) {
  const folders = FOLDERS.map((folder) => join(ANALYSIS, part, folder));
  return folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
}

/** Loads the two folders' tests and runtime.mjs, with every switch built into the source that they import. */
export async function loadTests() {
  const testFiles = filesIn("test").filter((path) => path.endsWith(".test.ts"));
  const modules = [...testFiles, "vitest", join(root, "bench/ablation/runtime.mjs")];
  const paths = filesIn("src").filter((path) => path.endsWith(".ts") && !LEFT_OUT.test(path));
  const { options } = ts.getParsedCommandLineOfConfigFile(join(ANALYSIS, "tsconfig.json"), {}, ts.sys);
  const { switches, texts } = instrument(paths, options);
  const rewrite = ({ path }) => ({
    loader: "ts",
    contents: (texts.get(path) ?? readFileSync(path, "utf8")).replaceAll(
      "import.meta.url",
      JSON.stringify(pathToFileURL(path)),
    ),
  });
  mkdirSync(CACHE_DIR, { recursive: true });
  const outfile = join(CACHE_DIR, `${process.pid}.mjs`);
  await build({
    stdin: { contents: modules.map((path) => `export * from ${JSON.stringify(path)};`).join(""), resolveDir: ANALYSIS },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    alias: { vitest: join(root, "bench/ablation/collect-tests.mjs") },
    plugins: [{ name: "switches", setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, rewrite) }],
  });
  const module = await import(pathToFileURL(outfile));
  rmSync(outfile);
  return { ...module, switches };
}
