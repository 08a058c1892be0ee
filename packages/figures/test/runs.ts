import { readFileSync } from "node:fs";
import { analyzeDump } from "@gridtrace/analysis";
import { simulatedDump } from "@gridtrace/analysis/simulator";
import { readDump } from "@gridtrace/collector";
import { runFigures } from "../src/index.ts";

export const readData = (path) => readFileSync(new URL(`../../../data/${path}`, import.meta.url));

const loaded = new Map();

/** A bundled capture of the H100, analysed. */
export async function captured(name) {
  const id = `h100-${name}`;
  if (!loaded.has(id)) {
    const manifest = JSON.parse(readData(`h100/${name}.manifest.json`));
    const dump = await readDump({ name: manifest.file, bytes: readData(`h100/${manifest.file}`) });
    loaded.set(id, analyzeDump(dump, { id, file: manifest.file, sha256: manifest.sha256, manifest }));
  }
  return loaded.get(id);
}

export function simulated(options, repeats = 1) {
  return analyzeDump(simulatedDump(options, repeats), { id: "simulated", file: "simulated.csv" });
}

/** A user's dump, from its text. */
export async function typed(text, file = "my.csv") {
  const dump = await readDump({ name: file, bytes: new TextEncoder().encode(text) });
  return analyzeDump(dump, { id: "my", file, sha256: "0123456789abcdef".repeat(4) });
}

export function studyRun(run) {
  return { result: run.result, launches: run.launches.map((launch) => launch.result), figures: runFigures(run) };
}

/** One of each kind of run figure, from real captures. */
export async function oneOfEachRunFigure() {
  const byId = new Map();
  // The layer is for its long kernel names. The other figures come from the first probe run that has them.
  const only = { "layer-eager": ["timeline", "kernel-time", "sm-time"], "uneven-before": ["whatif"] };
  const isWanted = (name, { id }) => only[name]?.includes(id) ?? !byId.has(id);
  for (const name of ["layer-eager", "uneven-before", "2d-random", "printf", "warps-free"]) {
    const run = await captured(name);
    for (const figure of runFigures(run)) if (isWanted(name, figure)) byId.set(figure.id, figure);
  }
  return [...byId.values()];
}
