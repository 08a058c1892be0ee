// Compiles the byte scanner into a TypeScript module, so that no other build needs the compiler.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const inScannerFolder = (name) => new URL(`../src/delimited/${name}`, import.meta.url);

/** The WebAssembly module, in base64. */
export async function compileScanner() {
  const source = readFileSync(inScannerFolder("scanner.as"), "utf8");
  const options = {
    optimizeLevel: 3,
    shrinkLevel: 0,
    runtime: "stub",
    noAssert: true,
    importMemory: true,
    enable: ["simd"],
  };
  const { error, stderr, binary } = await asc.compileString(source, options);
  if (error) throw new Error(stderr.toString());
  return Buffer.from(binary).toString("base64");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const comment =
    "/** Compiled from scanner.as by `npm run wasm -w @gridtrace/collector`. A test checks that it is current. */";
  writeFileSync(
    inScannerFolder("scanner-code.ts"),
    `${comment}\nexport const SCANNER_CODE =\n  "${await compileScanner()}";\n`,
  );
}
