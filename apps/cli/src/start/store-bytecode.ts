// The build's last step: runs the scripts on a bundled capture, and stores the bytecode that this made V8 compile.
import { runFigures } from "@gridtrace/figures";
import { analyzeFile } from "../input/load-run.ts";
import { loadScript } from "./load-script.ts";

const TYPICAL_RUN = "h100-2d-random";

async function storeAfter(name: string, calls: unknown[]): Promise<void> {
  const { store, run } = loadScript(name);
  for (const argument of calls) await run(argument);
  store();
}

await storeAfter("gridtrace", [["analyze", TYPICAL_RUN, "--json"]]);
await storeAfter("figure.worker", runFigures(await analyzeFile(TYPICAL_RUN)));
