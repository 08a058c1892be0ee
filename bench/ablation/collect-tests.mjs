// Stands in for vitest, so that one process can run each test a thousand times with the engine warm.
import { format } from "node:util";
import { JestAsymmetricMatchers, JestChaiExpect, JestExtend } from "@vitest/expect";
import * as chai from "chai";

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);

export const { expect } = chai;
export const vi = { setConfig() {} };
export const tests = [];

const bodyIn = (args) => args.find((arg) => typeof arg === "function");

function withEach(declare) {
  const declareRows = (rows, name, ...rest) => {
    for (const args of rows.map((row) => (Array.isArray(row) ? row : [row]))) {
      declare(format(name, ...args.slice(0, name.split("%").length - 1)), () => bodyIn(rest)(...args));
    }
  };
  return Object.assign(declare, { each: (rows) => declareRows.bind(null, rows) });
}

export const describe = withEach((_, ...rest) => bodyIn(rest)());
export const test = withEach((name, ...rest) => tests.push({ name, run: bodyIn(rest) }));
