import { formatPercent } from "@gridtrace/trace";
import type { DistanceEffect, DistanceTest, FirstWavePlacement, PlacementResult } from "./result.ts";

const WORDS_OF_VERDICT: Record<DistanceEffect["verdict"], { verb: string; joint: string; remark: string }> = {
  effect: { verb: "raises the chance of", joint: " and ", remark: "" },
  reversed: {
    verb: "lowers the chance of",
    joint: " and ",
    remark: ", as happens without any geometry when waves keep step with the grid's rows",
  },
  "none-found": { verb: "shows no clear effect on", joint: " or ", remark: "" },
};

/** How the first wave was dealt, then whether distance in the grid matters. */
export function describePlacement(result: PlacementResult | null): string[] {
  if (result === null) return ["The dump cannot tell where its blocks were placed."];
  return [
    ...(result.firstWave ? [describeFirstWave(result.firstWave, result.groups.length > 0)] : []),
    ...(result.distance ? describeDistance(result.distance, result.groupName) : []),
  ];
}

function describeFirstWave(firstWave: FirstWavePlacement, grouped: boolean): string {
  const { verdict, reason, policies, alsoFit, unit, perTurn } = firstWave;
  if (verdict === "undetermined") return `The dump cannot tell how the first wave was dealt: ${reason}.`;
  const [best] = policies;
  const fit = `true of ${formatPercent(best.agreement)} of consecutive ${unit}s, against ${formatPercent(best.chance)} by chance`;
  if (verdict === "none") {
    const untested = grouped ? "" : " (those that go by GPC need per-SM clocks or a GPC map, and were not tested)";
    return `No named policy fits the first wave${untested}; the nearest is ${best.label} (${fit}).`;
  }
  const rivals = policies.filter((policy) => alsoFit.includes(policy.name)).map((policy) => policy.label);
  const tie = rivals.length > 0 ? `; dealing ${rivals.join(" or ")} fits as well` : "";
  const pace = perTurn > 1 ? `, usually ${perTurn} at a time` : "";
  return `The first wave's ${unit}s were dealt ${best.label}${pace} (${fit})${tie}.`;
}

function describeDistance({ overlap, sameSm, sameGroup }: DistanceTest, groupName: string): string[] {
  const outcomes: [string, DistanceEffect | null][] = [
    ["overlap", overlap],
    ["sharing an SM", sameSm],
    [`sharing a ${groupName}`, sameGroup],
  ];
  const findings = Object.entries(WORDS_OF_VERDICT).flatMap(([verdict, { verb, joint, remark }]) => {
    const named = outcomes.flatMap(([name, effect]) =>
      effect?.verdict === verdict ? [`${name} (${describeEffect(effect)})`] : [],
    );
    return named.length > 0 ? [`${verb} ${named.join(joint)}${remark}.`] : [];
  });
  return findings.map(
    (finding, k) => `${k === 0 ? "At equal linear distance, lying close in the grid" : "It"} ${finding}`,
  );
}

function describeEffect({ effect, low, high }: DistanceEffect): string {
  const points = (share: number): string => {
    const tenths = Math.round(share * 1000);
    return `${tenths > 0 ? "+" : ""}${(tenths / 10).toFixed(1)}`;
  };
  return `${points(effect)} points, 95% interval ${points(low)} to ${points(high)}`;
}

/** The policy that fits the first wave, in words. Null where none does, or the dump cannot tell. */
export function policyLabel({ policy, policies }: FirstWavePlacement): string | null {
  return policies.find(({ name }) => name === policy)?.label ?? null;
}
