// Stands in for vitest, so that one process can run each test a thousand times with the engine warm.
import { format } from "node:util";
import { JestAsymmetricMatchers, JestChaiExpect, JestExtend } from "@vitest/expect";
import * as chai from "chai";

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);

export const { expect } = chai;
export const vi = { setConfig() {} };
export const tests = [];

function withEach(declare) {
  const each = (rows) => (name, body) => {
    for (const args of rows.map((row) => (Array.isArray(row) ? row : [row]))) {
      declare(format(name, ...args.slice(0, name.split("%").length - 1)), () => body(...args));
    }
  };
  return Object.assign(declare, {
    each:
      (rows) =>
      (name, ...rest) =>
        each(rows)(name, bodyIn(rest)),
  });
}

const bodyIn = (args) => args.find((arg) => typeof arg === "function");

export const describe = withEach((_, ...rest) => bodyIn(rest)());
export const test = withEach((name, ...rest) => tests.push({ name, run: bodyIn(rest) }));
