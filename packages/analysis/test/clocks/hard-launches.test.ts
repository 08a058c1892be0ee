// Planted launches that go wrong when the rule in their name is switched off.
import { describe, expect, test } from "vitest";
import { outcomeOf, plant } from "./outcome.ts";

const [ONE, SMALL, EVEN, UNEVEN] = [[30], [10, 10, 8], [16, 16, 16, 16], [6, 8, 14, 6, 10]];

function launch(blocks, blocksPerSm, runtimeNs, runtimeSpread, more = {}) {
  return { grid: [blocks, 1, 1], blocksPerSm, runtimeNs, runtimeSpread, ...more };
}

/** `below` holds upper bounds, and `exactly` the rest of what must hold. */
function check(_, options, below, exactly = {}) {
  const outcome = outcomeOf(plant(options));
  expect(outcome).toMatchObject({ captures: 1, domainsRight: true, ...exactly });
  for (const [figure, bound] of Object.entries({ misordered: 1e-3, ...below })) {
    expect(outcome[figure], figure).toBeLessThan(bound);
  }
}

describe("both clocks", { timeout: 60_000 }, () => {
  // biome-ignore format: a table
  test.each([
    ["an SM moves only to a group that it matches", { ...launch(128, 1, 2e6, 0.005), seed: 709, domainSizes: EVEN, ends: false, drift: 0.02, offsetCycles: 8000, stallShare: 0.05 }, { error: 50 }],
    ["a pair is compared with the nearest count", { ...launch(320, 2, 2e6, 0.2), seed: 1230, domainSizes: EVEN, lateSms: 1, drift: 0.004, offsetCycles: 8000, stallShare: 0.05 }, { error: 50 }],
    ["a domain begins with its earliest SM, not its lowest", { ...launch(64, 2, 130_000, 0.2), seed: 683, domainSizes: EVEN, lateSms: 3, timerTickNs: 1024, drift: 0, offsetCycles: 1e5 }, { error: 25 }],
    ["a stalled start is no miss of the fit", { ...launch(240, 2, 1500, 0.2), seed: 671, domainSizes: ONE, ends: false, stallShare: 0.05 }, { estimatedError: 100, withinDomain: 20, acrossDomains: 250 }, { codes: [] }],
    ["thinning keeps the last pair of each burst", { ...launch(90, 2, 20_000, 0), seed: 973, domainSizes: ONE, ends: false, dispatchJitterNs: 500, refillDelayNs: 2000, drift: 0.004, stallShare: 0.3 }, { error: 30 }, { codes: [] }],
    ["thinning keeps pairs within a long burst", { seed: 54, domainSizes: EVEN, drift: 0.015, rates: [[0, 1.8], [3242, 1.4]], launches: [launch(96, 2, 1500, 0, { lateSms: 1, placement: "falling", stream: "0" }), launch(64, 1, 8000, 0.005, { at: 348, placement: "falling", stream: "1" })] }, { error: 50 }],
    ["the last pair is a knot", { seed: 286, domainSizes: SMALL, rates: [[0, 1.8], [98_151, 0.3]], launches: [launch(42, 2, 8000, 0.7, { lateSms: 3 }), launch(336, 1, 8000, 0, { at: 72_080, stream: "1" })] }, { error: 20 }],
    ["a new rate is measured over microseconds", { seed: 930, domainSizes: EVEN, drift: 0, rates: [[0, 1.8], [4_889_558, 0.3]], launches: [launch(32, 1, 20_000, 0.7, { lateSms: 12 }), launch(96, 2, 1500, 0.2, { at: 3_054_480, dispatchJitterNs: 500, stream: "1" }), launch(768, 2, 2e6, 0, { at: 3_056_640, refillDelayNs: 8000, stream: "2" })] }, {}],
    ["a long stretch is no fault, though its last pair stalled", { ...launch(30_000, 1, 8000, 0.005), seed: 5724, domainSizes: EVEN, ends: false, lateSms: 1, drift: 0, offsetCycles: 8000, wander: 0.03, wanderPeriodNs: 1e5, stallShare: 0.05 }, { error: 100 }],
    ["the fit may wander either side of a miss", { ...launch(22, 2, 2e6, 0.2), seed: 5465, domainSizes: UNEVEN, timerTickNs: 1024, drift: 0, offsetCycles: 3e6, wander: 0.03 }, { error: 1500 }, { codes: [] }],
    ["domains are pooled only on a coarse timer", { seed: 1060, domainSizes: UNEVEN, rates: [[0, 1.8], [25_242, 1.7]], launches: [launch(88, 1, 20_000, 0, { ends: false })] }, { error: 20 }],
    ["one domain has none to be pooled with", { ...launch(150, 1, 20_000, 0.005), domainSizes: ONE, timerTickNs: 1024 }, { error: 200 }, { codes: [] }],
    ["nor have domains that no launch reached all of", { seed: 769, domainSizes: UNEVEN, tick: 1024, drift: 0, launches: [launch(9, 2, 2e6, 0, { dispatchJitterNs: 4000, stream: "0" }), launch(9, 2, 130_000, 0.7, { at: 201_230, placement: "falling" })] }, { error: 400 }],
    ["launches within one tick share their counters", { domainSizes: EVEN, tick: 1024, launches: [launch(128, 2, 9000, 0), launch(64, 1, 9000, 0, { at: 541, stream: "1" })] }, {}],
    ["counters may stand still between launches", { domainSizes: SMALL, rates: [[0, 1.8], [1e5, 0], [5e6, 1.8]], launches: [launch(56, 2, 9000, 0.5), launch(56, 2, 9000, 0.5, { at: 5_001_000 })] }, { error: 60 }],
    ["SMs that fill slowly show a lost first wave", { ...launch(90, 2, 2e6, 0.7), seed: 1107, domainSizes: ONE, timerTickNs: 1024, drift: 0, lost: 0.4 }, {}, { codes: ["first-wave-lost"] }],
  ])("%s", check);
});

describe("per-SM counters alone", () => {
  const capture = (seed, domainSizes, drift, ...launches) => ({ clocks: "per-sm", seed, domainSizes, drift, launches });
  // biome-ignore format: a table
  test.each([
    ["tight first starts leave the resolution fine", capture(12, ONE, 0, launch(15, 1, 130_000, 0.2)), { withinDomain: 20 }],
    ["one block says nothing against its clock", capture(1, ONE, 0, launch(1, 1, 9000, 0)), {}, { codes: [] }],
    ["short waits at the end are no missing blocks", capture(333, ONE, 0, launch(360, 2, 130_000, 0.2, { lost: 0.4 })), { acrossDomains: 200_000 }, { lateSms: 0 }],
    ["a launch that lost its first wave measures no offsets", capture(316, UNEVEN, 0.015, launch(88, 2, 8000, 0, { refillDelayNs: 2000 }), launch(132, 1, 20_000, 0.2, { at: 12_180, lost: 0.4 })), { error: 1000 }],
    ["nor does it break the capture", capture(1, UNEVEN, 0, launch(88, 2, 8000, 0), launch(176, 1, 2e6, 0.7, { at: 12_180, lost: 0.4 })), { error: 1000 }],
    ["a launch on an idle GPU measures them, late SMs or not", capture(13, SMALL, 0.015, launch(336, 2, 8000, 0.2, { dispatchJitterNs: 0 }), launch(84, 2, 20_000, 0.2, { at: 101_400, lateSms: 12 })), { acrossDomains: 600 }],
    ["it begins when its typical domain does", capture(273, UNEVEN, 0.015, launch(66, 1, 130_000, 0.2), launch(44, 1, 130_000, 0.2, { at: 3_286_780, placement: "falling" })), { error: 8000 }],
    ["drift counts from the latest measurement", capture(1578, UNEVEN, 0, launch(9, 2, 130_000, 0), launch(132, 1, 20_000, 0.7, { at: 3_130_480, dispatchJitterNs: 500 }), launch(352, 1, 2e6, 0.005, { at: 3_208_880, lateSms: 12 })), { acrossDomains: 5000 }],
    ["offsets that are carried over may have drifted", capture(499, SMALL, 0.015, launch(336, 2, 20_000, 0.7, { placement: "falling" }), launch(140, 2, 20_000, 0.005, { at: 137_980, lost: 0.4 }), launch(42, 1, 2e6, 0.7, { at: 249_160, lateSms: 1 })), {}],
    ["they are not checked at the end of dispatch", capture(1112, SMALL, 0.015, launch(6, 2, 20_000, 0), launch(84, 1, 2e6, 0.005, { at: 22_480 }), launch(6, 2, 1500, 0.7, { at: 6_035_560, placement: "falling", stream: "2" }), launch(140, 2, 8000, 0.7, { at: 6_037_378, refillDelayNs: 2000, lateSms: 1 })), {}, { codes: [] }],
    ["loose first starts widen every launch's resolution", capture(1493, UNEVEN, 0.002, launch(9, 2, 130_000, 0.2, { dispatchJitterNs: 4000, placement: "falling", stream: "0" }), launch(88, 1, 20_000, 0.005, { at: 16_830, dispatchJitterNs: 4000 })), {}],
    ["one counter does not drift from itself", capture(255, ONE, 0.002, launch(45, 1, 2e6, 0), launch(360, 1, 1500, 0, { at: 7_000_780, lateSms: 3 })), { acrossDomains: 20 }],
    ["scattered starts show no other card", capture(1650, EVEN, 0, launch(768, 2, 2e6, 0.005, { placement: "falling", lost: 0.4 }), launch(128, 1, 130_000, 0.005, { at: 12_013_980 })), { error: 100 }],
    ["a lost first wave waits for a launch that shows its SMs", capture(1, UNEVEN, 0, launch(9, 1, 8000, 0), launch(176, 1, 2e6, 0.7, { at: 20_000, lost: 0.4 }), launch(44, 1, 8000, 0, { at: 2e7 })), { error: 100 }],
    ["on one counter it need not wait", capture(1, [60], 0, launch(30, 1, 8000, 0), launch(240, 1, 20_000, 0.7, { at: 20_000, lost: 0.4 })), { error: 100 }],
    ["nor do new SMs that begin late there form a domain", capture(1, [60], 0, launch(60, 1, 8000, 0, { keep: (sm) => sm < 30 }), launch(120, 1, 50_000, 0, { at: 20_000, keep: (sm, ns) => sm < 45 || ns > 1000 })), { error: 100 }],
    ["domains may be freed one after another", capture(1, EVEN, 0, launch(64, 1, 3e5, 0), launch(64, 1, 9000, 0, { at: 1e4, stream: "1", warp: (ns, domain) => ns + 40_000 * domain })), { error: 100 }],
    ["a lone SM on each domain does not start together by design", capture(1, EVEN, 0, launch(64, 1, 3e5, 0), launch(4, 1, 9000, 0, { at: 1e4, stream: "1", placement: "round-robin", warp: (ns, domain) => ns + 3000 * domain })), { error: 100 }],
    ["two domains that match by chance tie nothing", capture(1, [8, 8, 8, 8, 8, 8], 0, ...[0, 1].map((odd) => launch(48, 1, 9000, 0, { at: odd * 3e4, keep: (sm) => sm % 2 === odd, warp: (ns, domain) => ns + odd * (domain >> 1) * domain * 3e4 }))), {}, { captures: 2 }],
    ["a large domain among others is not the whole device", capture(1, [24, 24, 24], 0, launch(72, 1, 9000, 0, { keep: (sm) => sm < 71 }), launch(1, 1, 9000, 0, { at: 3e4, placement: "falling" })), {}, { captures: 2 }],
    ["a stream may begin shortly before the first listed", capture(1, SMALL, 0, launch(112, 2, 9000, 0.2, { at: 1e5 }), launch(112, 2, 9000, 0.2)), { error: 100 }],
    ["a slow domain among one wave of starts is no stale stamp", capture(1, SMALL, 0, launch(28, 1, 9000, 0, { ends: false, dispatchJitterNs: 10, warp: (ns, domain) => (domain === 0 ? 30 * ns : ns) })), {}, { codes: [] }],
  ])("%s", check);
});
