import type { LaunchResult } from "@gridtrace/analysis";
import { formatCount, formatPercent } from "@gridtrace/trace";
import { median, sum } from "d3-array";
import { nanoseconds, span } from "../../markup/prose.ts";
import { known, printFinding } from "../../study/finding.ts";
import { LIBRARIES, libraryTimeline } from "../../study/libraries.ts";
import { longKernelCosts, overhead, programs } from "../../study/recording-cost.ts";
import { type BundledRun, loadRun } from "../../study/runs.ts";

const library = await loadRun("h100-library-kernels");
const eager = await loadRun("h100-layer-eager");
const graph = await loadRun("h100-layer-graph");
const llama = await loadRun("h100-llama-layer");

/** What the recorder was meant to stay under: for a kernel of 20 µs or more, and for a step. */
const LIMITS = { kernel: 0.08, step: 0.05 };

const isPersistent = ({ warnings }: LaunchResult): boolean => warnings.some(({ code }) => code === "persistent-wave");
const timelineOf = (run: BundledRun): BundledRun["timelines"][number] => run.timelines[0];
const sms = known(library.result.device.smCount);

const shown = LIBRARIES.map(({ title, kernel }) => {
  const timed = known(timelineOf(library).launches.findLast((launch) => kernel.test(launch.kernel ?? "")));
  const time = timed.end - timed.start;
  return { title, time, launch: library.launches[timed.launch], tailShare: known(timed.unused).tail / (sms * time) };
});
const flash = known(shown.find(({ title }) => title === "FlashAttention-2"));
const flashRuntime = known(flash.launch.concurrency.runtime);

const kernelTime = (run: BundledRun, isCounted: (launch: LaunchResult) => boolean = () => true): number =>
  sum(timelineOf(run).launches, ({ launch, start, end }) => (isCounted(run.launches[launch]) ? end - start : 0));
const persistent = graph.launches.filter(isPersistent);
const blocksOf = (launches: LaunchResult[]): number => sum(launches, ({ blocks }) => blocks);

const llamaFlash = known(timelineOf(llama).launches.find(({ kernel }) => kernel?.includes("flash_fwd")));

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const { format: signed } = new Intl.NumberFormat("en", {
  style: "percent",
  minimumFractionDigits: 1,
  signDisplay: "exceptZero",
});
const microseconds = (us: number): string => `${us.toFixed(1)} µs`;
const host = overhead.hostUsPerLaunch;

printFinding({
  values: {
    sms,
    kernels: shown.map(({ title, time, launch, tailShare }) => ({
      title,
      blocks: formatCount(launch.blocks),
      waves: known(launch.concurrency.waves).count,
      order: launch.order.name ?? "cannot be seen",
      time: nanoseconds(time),
      tail: formatPercent(tailShare),
    })),
    flashBlocks: formatCount(flash.launch.blocks),
    flashRuntimes: span([flashRuntime.p10, flashRuntime.p90], nanoseconds),
    tails: span(
      shown.map(({ tailShare }) => tailShare),
      formatPercent,
    ),
    layerKernels: graph.launches.length,
    layerBlocks: formatCount(blocksOf(graph.launches)),
    persistentKernels: persistent.length,
    persistentGrids: span(persistent.map(({ blocks }) => blocks)),
    persistentBlockShare: formatPercent(blocksOf(persistent) / blocksOf(graph.launches)),
    persistentTimeShare: formatPercent(kernelTime(graph, isPersistent) / kernelTime(graph)),
    eagerKernelTime: nanoseconds(kernelTime(eager)),
    graphKernelTime: nanoseconds(kernelTime(graph)),
    llamaKernels: llama.launches.length,
    llamaFlashBlocks: formatCount(llama.launches[llamaFlash.launch].blocks),
    llamaFlashTail: formatPercent(known(llamaFlash.unused).tail / (sms * (llamaFlash.end - llamaFlash.start))),
    costs: programs.map(({ title, plainUs, recorded, profiled, sameTopFive }) => ({
      title,
      time: nanoseconds(1000 * plainUs),
      recorded: signed(recorded),
      profiled: signed(profiled),
      sameTopFive: sameTopFive ? "yes" : "no",
    })),
    programs: programs.length,
    stepCost: span(
      programs.map(({ recorded }) => recorded),
      percent,
    ),
    profilerStepCost: percent(Math.max(...programs.map(({ profiled }) => profiled))),
    stepMisses: programs.filter(({ recorded }) => recorded > LIMITS.step).length,
    sameTopFive: programs.filter(({ sameTopFive }) => sameTopFive).length,
    longKernels: longKernelCosts.length,
    kernelCost: percent(known(median(longKernelCosts))),
    worstKernelCost: percent(Math.max(...longKernelCosts)),
    kernelMisses: longKernelCosts.filter((cost) => cost > LIMITS.kernel).length,
    hostCost: microseconds(host.recording - host.plain),
    profilerHostCost: microseconds(host.profiler - host.plain),
  },
  figures: { library: libraryTimeline(library) },
  claims: {
    "Three of the four launch one block per SM.":
      shown.filter(({ launch }) => isPersistent(launch) && launch.blocks === sms).length === 3,
    "FlashAttention-2 starts its blocks in row-major order.": flash.launch.order.name === "row-major",
    "FlashAttention-2 has the longest tail.": shown.every(({ tailShare }) => tailShare <= flash.tailShare),
    "The layer's persistent kernels are its matrix products and its attention.": graph.launches.every(
      (launch) => isPersistent(launch) === /nvjet|sdpa/.test(launch.kernel ?? ""),
    ),
    "The layer's capture holds one pass, and so one attention kernel.":
      graph.launches.filter(({ kernel }) => kernel?.includes("sdpa")).length === 1,
    "Recording costs the host less than torch.profiler does.": host.recording < host.profiler,
    "Outside training and decode, every recorded result was bit-identical.": overhead.workloads.every(
      ({ name, sameResult }) => sameResult ?? /training|decode/.test(name),
    ),
  },
});
