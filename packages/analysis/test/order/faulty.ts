import { hash32 } from "../../src/numeric/index.ts";
import { cellsOf, dispatched } from "./dispatched.ts";

/**
 * A launch for `dispatched`, with its faults. `changes` lists [blocks, order] for each change of order; `lag` is how late
 * one clock domain began, unseen; `held` is how many slots were free at first; `tickets` is how far a ticket may stray.
 */
export function plantOrder({ order, grid, changes = [], lag = 0, held, tickets, ends = true, ...options }) {
  const taken = new Set();
  for (const [stage, name] of [order, ...changes.map(([, next]) => next)].entries()) {
    for (const cell of cellsOf(name, grid, options.wave))
      if (taken.size < (changes[stage]?.[0] ?? Infinity)) taken.add(cell);
  }
  const cells = Uint32Array.from(taken);
  const lagOf = (slot) => (slot % 4 === 1 ? lag : 0);
  const freeAt = (slot) => (slot >= held ? 30_000 : lagOf(slot));
  const launch = dispatched(cells, grid, { ...options, freeAt, shown: (time, slot) => time - lagOf(slot) });
  if (!ends) launch.end = null;
  if (tickets !== undefined) {
    const drawn = [...cells].map((cell, place) => [cell, place + (tickets * hash32(place)) / 2 ** 32]);
    const ticketOf = new Map(drawn.sort((a, b) => a[1] - b[1]).map(([cell], ticket) => [cell, ticket]));
    launch.ticket = launch.cell.map((cell) => ticketOf.get(cell));
  }
  return { launch, cells, order, changes, lag };
}
