import { countBelow } from "../../numeric/index.ts";
import type { PiecewiseMap } from "./piecewise-map.ts";

/**
 * Where blocks run in lockstep, a wave's stamps share one tick and a domain alone knows little. So each knot moves
 * towards the time at which the other domains reach the same count since their first start, as far as its own
 * uncertainty outweighs how much they truly differ (empirical Bayes). Domains that drift or start apart stay put.
 * `openings` holds each domain's first count in each launch that reached all of them, in order of time.
 */
export function poolDomains(maps: PiecewiseMap[], openings: number[][]): PiecewiseMap[] {
  if (maps.length < 2 || openings.length === 0) return maps;
  return maps.map((map, domain) => {
    const ownOpenings = openings.map((counts) => counts[domain]);
    return map.revised((cycles, time, deviation) => {
      const firstStarts = openings[Math.max(0, countBelow(ownOpenings, cycles + 1) - 1)];
      let sum = 0;
      let sumOfSquares = 0;
      let ownVariance = 0;
      for (let other = 0; other < maps.length; other++) {
        const count = cycles - firstStarts[domain] + firstStarts[other];
        const difference = maps[other].timeAt(count) - time;
        sum += difference;
        sumOfSquares += difference ** 2;
        ownVariance += maps[other].deviationAt(count) ** 2 / maps.length;
      }
      const mean = sum / maps.length;
      const scatter = (sumOfSquares - sum * mean) / (maps.length - 1);
      const trueVariance = Math.max(0, scatter - ownVariance);
      return time + (mean * deviation ** 2) / (deviation ** 2 + trueVariance);
    });
  });
}
