import { hash32 } from "../../numeric/index.ts";
import type { Launch } from "./launch.ts";

export function blocksIn(launches: readonly Launch[]): number {
  return launches.reduce((sum, { trace }) => sum + trace.count, 0);
}

/**
 * The rows of each launch in a sample of about `size`, or all if there are no more. They are chosen and ordered by
 * cell, so that the input's order has no say. A larger sample with the same seed holds the smaller one.
 */
export function sampleRows(launches: readonly Launch[], size: number, seed = 0): number[][] {
  const limit = (size / blocksIn(launches)) * 2 ** 32;
  return launches.map(({ trace: { cell } }, place) =>
    byCell(rowsBelow(cell, hash32(2 * place + seed + 1), limit), cell),
  );
}

function rowsBelow(cell: Uint32Array, salt: number, limit: number): number[] {
  const rows: number[] = [];
  for (let row = 0; row < cell.length; row++) if (hash32(cell[row] ^ salt) < limit) rows.push(row);
  return rows;
}

function byCell(rows: number[], cell: Uint32Array): number[] {
  return rows.sort((a, b) => cell[a] - cell[b]);
}

/** Each launch's sample, with some more of its rows. */
export function withRows<T extends Launch>(
  launches: readonly T[],
  sample: number[][],
  more: (launch: T, place: number) => number[],
): number[][] {
  return sample.map((rows, place) => {
    const { cell } = launches[place].trace;
    if (rows.length === cell.length) return rows;
    const joined = byCell(rows.concat(more(launches[place], place)), cell);
    return joined.filter((row, at) => row !== joined[at - 1]);
  });
}
