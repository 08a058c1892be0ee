import { alignCaptures } from "../../src/clocks/index.ts";
import { simulateLaunch } from "../../src/simulator/index.ts";
import { shareMisordered, withoutEarliest } from "./planted.ts";
import { errorOnAxis, plantCapture, steps } from "./planted-capture.ts";

const CYCLES_PER_NS = 1.8;

/** One launch from the simulator's options, or `launches` for `plantCapture`. `lost` is the share of blocks dropped. */
export function plant({ launches, rates, lost, ...options }) {
  const lose = (trace, truth, share) => (share ? withoutEarliest(share)(trace, truth) : trace);
  if (!launches) {
    const { trace, truth } = simulateLaunch({ grid: [600, 1, 1], ...options });
    return { traces: [lose(trace, truth, lost)], truths: [truth] };
  }
  const planted = launches.map(({ lost: _, ...launch }) => launch);
  const { traces, truths } = plantCapture(planted, { ...options, ...(rates && { cyclesBy: steps(...rates) }) });
  return { traces: traces.map((trace, index) => lose(trace, truths[index], launches[index].lost)), truths };
}

/** How an alignment compares with the truth. Times are in nanoseconds, and each figure is that of the worst launch. */
export function outcomeOf({ traces, truths }) {
  const { captures, launches } = alignCaptures(traces);
  const views = launches.map((view, index) => ({ ...view, truth: truths[index] }));
  const perNs = captures[0].unit === "ns" ? 1 : CYCLES_PER_NS;
  const worst = (figure) => Math.max(...views.map(figure));
  const { sms, domains } = captures[0].device;
  const planted = truths[0].domains.map((own) => own.filter((sm) => sms.includes(sm))).filter((own) => own.length > 0);
  const error = errorOnAxis({ captures, truths }, 0.99, perNs);
  return {
    captures: captures.length,
    domainsRight:
      String(domains.map(String).sort()) === String(planted.map(String).sort()) && domains.length === planted.length,
    codes: [...new Set(views.flatMap(({ warnings }) => warnings.map(({ code }) => code)))],
    tick: views[0].result.tick,
    lateSms: worst(({ result }) => result.domains.flatMap((domain) => domain.lateSms).length),
    firstWaves: views.map(({ result }) => result.firstWave.blocks),
    error,
    estimatedError: worst(({ result }) => result.error?.p99 ?? 0),
    misordered: worst(shareMisordered),
    withinDomain: worst(({ aligned }) => aligned.resolution.withinDomain / perNs),
    acrossDomains: worst(({ aligned }) => aligned.resolution.acrossDomains / perNs),
  };
}
