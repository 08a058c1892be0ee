import { describe, expect, test } from "vitest";
import { alignClocks, describeClocks, measureAlignmentError } from "../../src/clocks/index.ts";
import { median, quantile } from "../../src/numeric/index.ts";
import { captured, GPUS } from "../captured.ts";
import { shareMisordered, withoutEarliest } from "./planted.ts";

const smsOf = ({ domains }) => domains.map((domain) => domain.sms);

/** The fine timer's view of a capture, in the form of a planted truth. */
function truthOf({ trace, aligned }) {
  const [startNs, endNs] = [new Float64Array(trace.count), new Float64Array(trace.count)];
  aligned.cell.forEach((cell, row) => {
    startNs[cell] = aligned.start[row];
    endNs[aligned.sourceRow[row]] = aligned.end[row];
  });
  return { startNs, endNs };
}

describe.each(GPUS)("the clocks of the %s", { timeout: 120_000 }, (gpu) => {
  const first = async (name) => (await captured(gpu, name))[0];

  test.each(["1d-fixed", "2d-random", "occupancy-8", "gemm-row-major", "gemm-grouped-8", "header-persistent"])(
    "%s: the first wave shows the same 8 domains as the global timer, and claims no order that the timer denies",
    async (name) => {
      const run = await first(name);
      expect(
        smsOf(run.clocks)
          .map((sms) => sms.length)
          .sort(),
      ).toEqual([16, 16, 16, 16, 16, 16, 18, 18]);
      const { aligned, result, warnings } = alignClocks({ ...run.trace, globalClock: null });
      expect({ domains: smsOf(result), warnings }).toEqual({ domains: smsOf(run.clocks), warnings: [] });
      expect(shareMisordered({ aligned, truth: truthOf(run) })).toBe(0);
    },
  );

  test.each(["1d-fixed", "3d-fixed", "1d-random", "occupancy-8", "gemm-row-major", "gemm-grouped-8"])(
    "%s: ends are recovered to 350 ns through a 1,024 ns tick",
    async (name) => {
      const { piecewise, estimated, fixedOffset } = measureAlignmentError((await first(name)).trace);
      expect(piecewise.p99).toBeLessThan(350);
      expect(piecewise.p99).toBeLessThan(2 * estimated.p99);
      if (name.startsWith("gemm")) expect(fixedOffset.p99).toBeGreaterThan(10 * piecewise.p99);
    },
  );

  test("a GEMM's ends lie on their timer stamps, though its rate steps and its starts stall", async () => {
    const { trace, aligned } = await first("gemm-grouped-8");
    const misses = aligned.end.map((time, row) => time - trace.globalClock.end[aligned.sourceRow[row]]);
    const origin = median(misses);
    expect(
      quantile(
        misses.map((miss) => Math.abs(miss - origin)),
        0.99,
      ),
    ).toBeLessThan(150);
  });

  test("launches whose waves each fall into one tick are recovered too", async () => {
    for (const { trace } of (await captured(gpu, "repeats-fixed")).slice(0, 8)) {
      expect(measureAlignmentError(trace).piecewise.p99).toBeLessThan(350);
    }
  });

  test("the end of dispatch shows the domains when the first wave is lost", async () => {
    const run = await first("2d-random");
    const truth = truthOf(run);
    const { aligned, result } = alignClocks(withoutEarliest(0.3)({ ...run.trace, globalClock: null }, truth));
    expect(smsOf(result)).toEqual(smsOf(run.clocks));
    expect(shareMisordered({ aligned, truth })).toBe(0);
  });

  test.each(["cluster-2x2", "cluster-1x4", "cluster-8x1"])("%s confirms the domains as GPCs", async (name) => {
    const { trace, clocks } = await first(name);
    expect(clocks.gpcs).toMatchObject({ confirmedBy: "clusters", fromClusters: { groups: smsOf(clocks) } });
    expect(describeClocks(clocks)[0]).toMatch(/confirmed as GPCs by thread-block clusters/);
    const fromShape = alignClocks({ ...trace, cluster: null, globalClock: null });
    expect({ gpcs: fromShape.result.gpcs, warnings: fromShape.warnings }).toEqual({ gpcs: clocks.gpcs, warnings: [] });
  });

  test("without clusters, no domain is called a GPC", async () => {
    const { clocks } = await first("2d-random");
    expect(clocks.gpcs).toEqual({ confirmedBy: null, fromClusters: null, supplied: null });
    expect(describeClocks(clocks).join()).not.toMatch(/GPC/);
  });
});
