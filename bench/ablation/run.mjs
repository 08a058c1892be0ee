// Switches off each rule and constant of the clock alignment and the order test in turn, and lists those that no test needs.
// Usage: npm run ablate -- [PATH], where PATH begins the files' paths, such as clocks/ or order/fit.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { install } from "../../scripts/setup.mjs";

install();
const { CACHE_DIR, loadTests } = await import("./bundle.mjs");
const [prefix = ""] = process.argv.slice(2);
const { switches, tests, observe, failsWithout } = await loadTests();
for (const test of tests) test.asIs = await observe(test.run);

const lines = readFileSync(new URL("exempt.txt", import.meta.url), "utf8").split("\n");
const exempt = new Set(lines.filter((line) => /^\w/.test(line)));
const keyOf = ({ name, site }) =>
  `${name} #${switches.filter((other) => other.name === name && other.site < site).length}`;

/** The test that failed last time is tried first, and then the quickest. */
const cachePath = join(CACHE_DIR, `${encodeURIComponent(prefix)}.json`);
const failed = existsSync(cachePath) ? JSON.parse(readFileSync(cachePath, "utf8")) : {};

async function failingTest(off) {
  const cost = ({ name, asIs }) => (name === failed[keyOf(off)] ? 0 : asIs.milliseconds);
  for (const test of tests.filter(({ asIs }) => asIs.reaches(off)).sort((a, b) => cost(a) - cost(b))) {
    if (await failsWithout(off, test.run, test.asIs)) return test.name;
  }
}

const chosen = switches.filter(({ name }) => name.startsWith(prefix));
const tried = chosen.filter(({ name }) => !exempt.has(name));
let needless = 0;
for (const off of tried) {
  failed[keyOf(off)] = await failingTest(off);
  if (failed[keyOf(off)] !== undefined) continue;
  console.log(`No test fails at line ${off.line} of ${off.name}`);
  needless++;
}
writeFileSync(cachePath, JSON.stringify(failed, null, 1));

const stale = [...exempt].filter((name) => !switches.some((off) => off.name === name));
for (const name of stale) console.log(`exempt.txt lists a switch that is gone: ${name}`);
console.log(
  `Of ${chosen.length} switches, ${tried.length - needless} fail a test, ${chosen.length - tried.length} are exempt, and ${needless} need a test or can go.`,
);
process.exitCode = needless + stale.length > 0 ? 1 : 0;
