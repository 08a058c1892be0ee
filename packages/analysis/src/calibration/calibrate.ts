import { FERMI_STYLE_ORDERS, fermiSizedOptions } from "./fermi-sized.ts";
import { zigzagBands } from "./outside-orders.ts";
import type { Calibration, Counts } from "./result.ts";
import { drawChangeScenario, drawScenario } from "./scenario.ts";
import { type Outcome, runChangeTrial, runTrial } from "./trial.ts";

const MAX_WRONG_SHARE = 0.01;
const MIN_RIGHT_SHARE = 0.95;
const NAMEABLE_WAVES = 4;
/** One more launch of each Fermi-style order for this many of the series. */
const LAUNCHES_PER_FERMI_SIZED = 40;
/** And one whose order changes, and one in zigzag bands, for this many. */
const LAUNCHES_PER_FURTHER = 20;

/** The series in the docs and the report. The test was tuned on other seeds. */
export const PUBLISHED_SERIES = { launches: 3000, seed: 2028 };

interface CalibrationOptions {
  launches: number;
  seed: number;
  onProgress?: (done: number) => void;
}

interface Trial {
  factors: Record<string, string>;
  inLibrary: boolean;
  nameable: boolean;
  outcome: Outcome;
  reportsChange: boolean;
}

/** How often the order test is right and wrong on simulated launches whose order is known. */
export function calibrate({ launches, seed, onProgress }: CalibrationOptions): Calibration {
  const trials = Array.from({ length: launches }, (_, index): Trial => {
    onProgress?.(index);
    const { options, factors, inLibrary, waves } = drawScenario(seed, index);
    return { factors, inLibrary, nameable: inLibrary && waves >= NAMEABLE_WAVES, ...runTrial(options) };
  });
  const fermiSized = FERMI_STYLE_ORDERS.map((order) => {
    const length = Math.ceil(launches / LAUNCHES_PER_FERMI_SIZED);
    const outcomes = Array.from({ length }, (_, index) => runTrial(fermiSizedOptions(order, seed + index)).outcome);
    return { order, ...countOutcomes(outcomes) };
  });
  const further = [...new Array(Math.ceil(launches / LAUNCHES_PER_FURTHER)).keys()];
  const changing = further.map((index) => runChangeTrial(drawChangeScenario(seed, index)));
  const zigzags = further.map((index) => runTrial(drawScenario(seed, launches + index, zigzagBands).options).outcome);

  const { all, nameable } = countTrials(trials);
  return {
    formatVersion: 1,
    evidence: "simulated",
    seed,
    launches,
    wrongName: { count: all.wrong, of: launches, limit: MAX_WRONG_SHARE, met: all.wrong <= MAX_WRONG_SHARE * launches },
    rightName: {
      count: nameable.right,
      of: nameable.launches,
      limit: MIN_RIGHT_SHARE,
      met: nameable.launches > 0 && nameable.right >= MIN_RIGHT_SHARE * nameable.launches,
    },
    rows: rowsOf(trials),
    fermiSized,
    fineDetail: countOutcomes(zigzags),
    changes: {
      launches: changing.length,
      reported: changing.filter((trial) => trial.reported).length,
      placed: changing.filter((trial) => trial.placed).length,
      falselyReported: trials.filter((trial) => trial.reportsChange).length,
    },
    outcomes: trials.map((trial) => trial.outcome[0]).join(""),
  };
}

function rowsOf(trials: Trial[]): Calibration["rows"] {
  const inLibrary = trials.filter((trial) => trial.inLibrary);
  const outside = trials.filter((trial) => !trial.inLibrary);
  const conditions = Object.keys(trials[0].factors).filter((factor) => factor !== "order");
  return [
    { factor: "all", level: "all", ...countTrials(trials) },
    ...rowsBy("order", "order", inLibrary),
    ...rowsBy("outside the library", "order", outside),
    ...conditions.flatMap((factor) => rowsBy(factor, factor, trials)),
  ];
}

function rowsBy(heading: string, factor: string, trials: Trial[]): Calibration["rows"] {
  const levels = [...new Set(trials.map((trial) => trial.factors[factor]))];
  levels.sort((a, b) => Number.parseFloat(a) - Number.parseFloat(b) || a.localeCompare(b, "en", { numeric: true }));
  return levels.map((level) => ({
    factor: heading,
    level,
    ...countTrials(trials.filter((trial) => trial.factors[factor] === level)),
  }));
}

function countTrials(trials: Trial[]): { all: Counts; nameable: Counts } {
  const count = (some: Trial[]): Counts => countOutcomes(some.map((trial) => trial.outcome));
  return { all: count(trials), nameable: count(trials.filter((trial) => trial.nameable)) };
}

function countOutcomes(outcomes: Outcome[]): Counts {
  const counts = { launches: outcomes.length, right: 0, wrong: 0, none: 0, undetermined: 0 };
  for (const outcome of outcomes) counts[outcome]++;
  return counts;
}
