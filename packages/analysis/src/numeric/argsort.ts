// Sorting indices with the built-in sort and a comparator takes over five times as long.
// A most-significant-digit bucket sort: stamps are spread evenly enough that it takes two or three linear passes, and
// few enough buckets are open at once for the writes to stay in cache. Each long loop has a function of its own,
// because V8 throws away code that it compiled in the middle of one loop when it meets the next.

const INSERTION_LIMIT = 24;
const MAX_BUCKETS = 4096;
/** Up to this many moves a key, inserting is cheaper than dealing to buckets. */
const CHEAP_MOVES = 8;

/** Keys, and the index that each came from. */
interface Keyed {
  keys: Float64Array;
  order: Uint32Array;
}

/** The indices that put finite `keys` in ascending order. Stable. */
export function argsort(keys: ArrayLike<number>): Uint32Array {
  return sortKeys(keys instanceof Float64Array ? keys : new Float64Array(keys)).order;
}

/** A sorted copy of finite keys. Equal keys are ordered by `tieKey` of their index, or else stay in order. */
export function sortKeys(keys: Float64Array, tieKey?: (index: number) => number): Keyed {
  const sorted = { keys: new Float64Array(keys.length), order: new Uint32Array(keys.length) };
  const spare = { keys: new Float64Array(0), order: new Uint32Array(0) };
  if (!sortNearlySorted(keys, sorted)) sortInto(keys, null, keys.length, sorted, 0, spare);
  if (tieKey) breakTies(sorted, tieKey, spare);
  return sorted;
}

/**
 * A buffer indexed by block is often almost in order of start already. This inserts each key in turn, and gives up,
 * returning false, once that proves dear. The opening allowance pays for the first wave, which is in no order.
 */
function sortNearlySorted(keys: Float64Array, { keys: sorted, order }: Keyed): boolean {
  let allowance = keys.length;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    let place = i;
    for (; place > 0 && sorted[place - 1] > key; place--) {
      sorted[place] = sorted[place - 1];
      order[place] = order[place - 1];
    }
    sorted[place] = key;
    order[place] = i;
    allowance += CHEAP_MOVES - (i - place);
    if (allowance < 0) return false;
  }
  return true;
}

/** Sorts the first `count` keys into `target`, from `at` on. A null `order` stands for 0, 1, 2 and so on. */
function sortInto(
  keys: Float64Array,
  order: Uint32Array | null,
  count: number,
  target: Keyed,
  at: number,
  spare: Keyed,
): void {
  const { low, high } = rangeOf(keys, count);
  const buckets = Math.min(MAX_BUCKETS, count);
  const spread = (buckets - 0.5) / (high - low);
  const scale = spread > 0 && Number.isFinite(spread) ? spread : 0;
  const next = countBuckets(keys, count, low, scale, new Uint32Array(buckets + 1));
  accumulate(next, at);
  scatter(keys, order, count, low, scale, next, target);
  if (scale > 0) sortBuckets(next, at, target, spare);
  else insertionSort(target, at, at + count);
}

function rangeOf(keys: Float64Array, count: number): { low: number; high: number } {
  const range = { low: Infinity, high: -Infinity };
  for (let i = 0; i < count; i++) {
    if (keys[i] < range.low) range.low = keys[i];
    if (keys[i] > range.high) range.high = keys[i];
  }
  return range;
}

/** Counts each bucket's keys in the place after its own. */
function countBuckets(keys: Float64Array, count: number, low: number, scale: number, sizes: Uint32Array): Uint32Array {
  for (let i = 0; i < count; i++) sizes[(((keys[i] - low) * scale) | 0) + 1]++;
  return sizes;
}

function accumulate(sizes: Uint32Array, first: number): void {
  sizes[0] = first;
  for (let bucket = 1; bucket < sizes.length; bucket++) sizes[bucket] += sizes[bucket - 1];
}

/** Deals the keys to their buckets, which leaves `next` at the end of each. */
function scatter(
  keys: Float64Array,
  order: Uint32Array | null,
  count: number,
  low: number,
  scale: number,
  next: Uint32Array,
  { keys: targetKeys, order: targetOrder }: Keyed,
): void {
  for (let i = 0; i < count; i++) {
    const place = next[((keys[i] - low) * scale) | 0]++;
    targetKeys[place] = keys[i];
    targetOrder[place] = order ? order[i] : i;
  }
}

/** Sorts large buckets one by one, and each stretch of small ones in a single pass. */
function sortBuckets(ends: Uint32Array, from: number, target: Keyed, spare: Keyed): void {
  let stretch = from;
  let begin = from;
  for (let bucket = 0; bucket < ends.length; begin = ends[bucket++]) {
    if (ends[bucket] - begin <= INSERTION_LIMIT) continue;
    insertionSort(target, stretch, begin);
    sortRange(target, begin, ends[bucket], spare);
    stretch = ends[bucket];
  }
  insertionSort(target, stretch, begin);
}

function sortRange(target: Keyed, from: number, to: number, spare: Keyed): void {
  if (spare.keys.length < to - from) {
    spare.keys = new Float64Array(to - from);
    spare.order = new Uint32Array(to - from);
  }
  spare.keys.set(target.keys.subarray(from, to));
  spare.order.set(target.order.subarray(from, to));
  sortInto(spare.keys, spare.order, to - from, target, from, spare);
}

function insertionSort({ keys, order }: Keyed, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const key = keys[i];
    const index = order[i];
    let place = i;
    for (; place > from && keys[place - 1] > key; place--) {
      keys[place] = keys[place - 1];
      order[place] = order[place - 1];
    }
    keys[place] = key;
    order[place] = index;
  }
}

/** The first place from `from` on whose key equals the next one, or the length. */
function nextTie(keys: Float64Array, from: number): number {
  for (let i = from + 1; i < keys.length; i++) if (keys[i] === keys[i - 1]) return i - 1;
  return keys.length;
}

function breakTies(sorted: Keyed, tieKey: (index: number) => number, spare: Keyed): void {
  const { keys, order } = sorted;
  for (let from = nextTie(keys, 0), to = from; from < keys.length; from = to = nextTie(keys, to)) {
    const key = keys[from];
    while (to < keys.length && keys[to] === key) to++;
    for (let i = from; i < to; i++) keys[i] = tieKey(order[i]);
    if (to - from <= INSERTION_LIMIT) insertionSort(sorted, from, to);
    else sortRange(sorted, from, to, spare);
    for (let i = from; i < to; i++) keys[i] = key;
  }
}
