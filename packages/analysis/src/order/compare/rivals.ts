// Compares the leading candidate with one rival, on the pairs that tell the two apart.
import { signTest } from "../../numeric/index.ts";
import type { OrderEvidence } from "../evidence/evidence.ts";
import type { PairsAtDistance } from "../evidence/pairs.ts";
import { GRADES } from "../evidence/precedence.ts";
import { emptyCounts, type Support, supportOf } from "../evidence/segment-counts.ts";

/** A name needs every rival beaten, so each is tested at this level (an intersection-union test). */
const RIVAL_LEVEL = 0.05;
/** Blocks can swap places at a distance where more than this share of pairs are exceptions. */
const RARE_SHARE = 0.05;

/** The most blocks that the hardware starts as one: the largest cluster. */
const MAX_GROUP_BLOCKS = 16;
/** The clock must be expected to separate this many of the pairs that tell two orders apart... */
const MIN_EXPECTED_PAIRS = 12;
/** ...and separate no more than this share of what is expected. */
const MAX_SEPARATED_OF_EXPECTED = 1 / 3;

export interface Comparison extends Support {
  /** As in the result, or `wins` where it is the rival that beats the leader. */
  outcome: "beaten" | "contradicted" | "open" | "simultaneous" | "identical" | "wins";
}

export function isRuledOut({ outcome }: Pick<Comparison, "outcome">): boolean {
  return outcome === "beaten" || outcome === "contradicted";
}

/** `distances` are the pairs along the leader. Those that the rival puts the other way round tell the two apart. */
export function compareWithRival(
  evidence: OrderEvidence,
  distances: PairsAtDistance[],
  rivalKeys: Float64Array,
): Comparison {
  const counts = emptyCounts(evidence.segmentCount);
  const neighbours = distances.filter(({ step }) => step === 1);
  const differing = neighbours.reduce((sum, pairs) => sum + countDiscriminating(pairs, rivalKeys, counts), 0);
  if (differing === 0) return { ...supportOf(counts.subarray(0, 0)), outcome: "identical" };
  for (const pairs of distances) if (pairs.step > 1) countDiscriminating(pairs, rivalKeys, counts);

  const byGrade = GRADES.map((grade) => supportOf(counts, grade, segmentsToMerge(evidence, distances, grade)));
  const sharpest = byGrade.reduce((best, grade) => (grade.pValue < best.pValue ? grade : best));
  const support = { ...sharpest, pValue: Math.min(1, testsAmong(byGrade) * sharpest.pValue) };
  if (differOnlyInGroups(evidence, distances, rivalKeys)) return { ...support, outcome: "simultaneous" };
  if (support.pValue < RIVAL_LEVEL) {
    return { ...support, outcome: support.segmentsFor > support.segmentsAgainst ? "beaten" : "wins" };
  }
  // Waves that start as one leave a few boundaries as all the evidence: too few for any p-value, yet free of noise.
  const flawless = byGrade.find((_, i) => distances.every(({ exceptions }) => exceptions[GRADES[i]] === 0));
  if (flawless && flawless.pairsFor > 0) return { ...flawless, pValue: support.pValue, outcome: "contradicted" };
  return { ...support, outcome: "open" };
}

/** Adds the pairs that the rival reverses to `counts`, and returns their number. */
function countDiscriminating(
  { count, first, second, slot }: PairsAtDistance,
  rivalKeys: Float64Array,
  counts: Uint32Array,
): number {
  let found = 0;
  for (let pair = 0; pair < count; pair++) {
    if (rivalKeys[first[pair]] < rivalKeys[second[pair]]) continue;
    counts[slot[pair]]++;
    found++;
  }
  return found;
}

/** Blocks that can swap places depend on each other, so one observation must span twice the distance at which they do. */
function segmentsToMerge({ segmentBlocks }: OrderEvidence, distances: PairsAtDistance[], grade: number): number {
  let places = 0;
  for (const pairs of distances) {
    if (pairs.exceptions[grade] > RARE_SHARE * pairs.count) places = Math.max(places, pairs.places);
  }
  return Math.max(1, Math.ceil((2 * places) / segmentBlocks));
}

/** Grades with the same pairs are one test, and one with too few segments to reach the level is none (Tarone's rule). */
function testsAmong(byGrade: Support[]): number {
  const able = byGrade.filter((grade) => signTest(grade.segmentsFor + grade.segmentsAgainst, 0) < RIVAL_LEVEL);
  return Math.max(1, new Set(able.map((grade) => grade.pairsFor + grade.pairsAgainst)).size);
}

/**
 * Whether two orders differ only inside small groups of blocks that start as one, as a cluster's do. A clock that is
 * merely coarse separates such pairs as often as any others at the same distance, and so does not pass for that.
 */
function differOnlyInGroups(evidence: OrderEvidence, distances: PairsAtDistance[], rivalKeys: Float64Array): boolean {
  const differ = ({ first, second }: PairsAtDistance): boolean =>
    second.some((block, pair) => rivalKeys[first[pair]] >= rivalKeys[block]);
  if (distances.some((pairs) => pairs.places >= MAX_GROUP_BLOCKS && differ(pairs))) return false;
  let separated = 0;
  let expected = 0;
  for (const pairs of distances.filter(({ places }) => places < MAX_GROUP_BLOCKS)) {
    const [agreed, reversed] = countSeparated(evidence, pairs, rivalKeys);
    separated += reversed.separated;
    expected += (reversed.pairs * agreed.separated) / Math.max(1, agreed.pairs);
  }
  return expected >= MIN_EXPECTED_PAIRS && separated <= MAX_SEPARATED_OF_EXPECTED * expected;
}

/** For the pairs on which the orders agree, and then for the others. */
function countSeparated(
  { precedence }: OrderEvidence,
  { count, first, second }: PairsAtDistance,
  rivalKeys: Float64Array,
): { pairs: number; separated: number }[] {
  const counts = [
    { pairs: 0, separated: 0 },
    { pairs: 0, separated: 0 },
  ];
  for (let pair = 0; pair < count; pair++) {
    const a = first[pair];
    const b = second[pair];
    const kind = counts[rivalKeys[a] < rivalKeys[b] ? 0 : 1];
    kind.pairs++;
    if (!precedence.simultaneous(a, b)) kind.separated++;
  }
  return counts;
}
