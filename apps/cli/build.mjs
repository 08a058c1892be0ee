// Bundles the command, its workers and the library into dist/, which must run without the workspaces.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("../../package.json", "utf8"));
/** These are hundreds of files, and load much faster as part of a bundle. */
const BUNDLED = ["zod", "vega", "vega-lite"];
const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  logLevel: "warning",
};
const AS_MODULE = { ...FOR_NODE, format: "esm" };

const workers = readdirSync("src").filter((name) => name.endsWith(".worker.ts"));
const threads = ["checksum.ts", ...workers].map((name) => name.replace(/\.ts$/, ""));
const scripts = ["gridtrace", ...threads];
const vegaCanvas = dirname(createRequire(import.meta.url).resolve("vega-canvas"));
const AS_COMMON_JS = {
  ...FOR_NODE,
  format: "cjs",
  // Its build for Node waits for the optional package `canvas`, which figures never use.
  alias: { "vega-canvas": join(vegaCanvas, "vega-canvas.browser.js") },
};
/** The form that src/start/load-script.ts expects. */
const AS_SCRIPT = {
  ...AS_COMMON_JS,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  banner: { js: '(function (module, require, scriptUrl) { "use strict";' },
  footer: { js: "})" },
  define: { "import.meta.url": "scriptUrl" },
  supported: { "dynamic-import": false },
};
/** Vega would be nearly half of the command's script, and slow every start. The command loads it only to draw. */
const VEGA = "./vega.cjs";

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...AS_SCRIPT,
    entryPoints: ["src/gridtrace.ts"],
    alias: { vega: VEGA, "vega-lite": VEGA },
    external: [...FOR_NODE.external, VEGA],
  }),
  build({
    ...AS_COMMON_JS,
    stdin: { contents: 'export * from "vega"; export { compile } from "vega-lite";', resolveDir: "." },
    outfile: join("dist", VEGA),
  }),
  build({ ...AS_SCRIPT, entryPoints: threads.map((name) => `src/${name}.ts`) }),
  ...scripts.map((name) =>
    build({
      ...AS_MODULE,
      entryPoints: ["src/start/launcher.ts"],
      outfile: `dist/${name}.js`,
      define: { SCRIPT_NAME: JSON.stringify(name) },
      banner: { js: "#!/usr/bin/env node" },
    }),
  ),
  build({
    ...AS_MODULE,
    entryPoints: { library: "src/library.ts", "store-bytecode": "src/start/store-bytecode.ts" },
    outdir: "dist",
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  }),
]);

// As ASCII, a script is read into a string without being decoded.
for (const path of scripts.map((name) => `dist/${name}.cjs`)) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

// Cached results are valid for one build of the analysis and the report only.
const hash = createHash("sha256");
for (const folder of ["dist", "../report/dist", "../../docs"].filter(existsSync)) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const path of files.map((entry) => join(entry.parentPath, entry.name)).sort()) hash.update(readFileSync(path));
}
writeFileSync("dist/build-id", hash.digest("hex"));

if (!process.argv.includes("--no-bytecode")) {
  execFileSync(process.execPath, ["dist/store-bytecode.js"], { stdio: ["ignore", "ignore", "inherit"] });
}
rmSync("dist/store-bytecode.js");
