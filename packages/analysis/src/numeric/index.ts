export * from "./argsort.ts";
export * from "./chunks.ts";
export * from "./distributions.ts";
export * from "./min-heap.ts";
export * from "./random.ts";
export * from "./round.ts";
export * from "./search.ts";
export * from "./summaries.ts";
