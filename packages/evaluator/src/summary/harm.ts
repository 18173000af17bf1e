import { asText } from "@x/core";
import { holm, mean, type PairedUnit, pairedTest } from "@x/stats";
import { labelsOf } from "../labels.js";
import type { Row } from "../row.js";
import { normalizeAnswer } from "../scorers/normalize.js";
import { pairsOn } from "./named-scores.js";
import { bothScored, gainOf, type RowPair } from "./pairs.js";
import { sliced } from "./slices.js";
import type { Scored } from "./units.js";
import { unitsOf } from "./units.js";

/** Rows that have something in common, and on which the candidate is proven worse. */
export interface HarmedSlice {
  /** `label`, `script`, a column that was named, or `score` for one that had to be kept. */
  readonly by: string;
  readonly value: string;
  readonly rows: number;
  readonly baseline: number;
  readonly candidate: number;
}

/**
 * The chance of naming any slice when the candidate is worse on none. Five broken rows need 1 in 32, so the slices in
 * which every row changed have that much to themselves, and no larger slice can hide them.
 */
const alphas = { alone: 0.04, allChanged: 0.032, others: 0.015 };

/** Tests each label, each script of the inputs and each value of `columns` for a loss. The largest loss comes first. */
export function harmedSlices(pairs: readonly RowPair[], columns: readonly string[]): HarmedSlice[] {
  const scored = pairs.filter(bothScored);
  const labels = new Map(labelsOf(pairs.map(({ row }) => row))?.map((label) => [normalizeAnswer(label), label]));
  const ways = [
    ...columns.map((column) => [column, sliced(scored, column)] as const),
    ["label", groupedBy(scored, ({ expected = "" }) => labels.get(normalizeAnswer(expected)))] as const,
    ["script", groupedBy(scored, scriptOf)] as const,
  ];
  const seen = new Set<string>();
  const positions = new Map(scored.map((pair, at) => [pair, at]));
  const slices = ways.flatMap(([by, groups]) =>
    [...groups].flatMap(([value, members]) => {
      // The verdict covers all rows, and a slice with the rows of another is no further test.
      const key = members.map((pair) => positions.get(pair)).join();
      if (members.length === scored.length || seen.has(key)) return [];
      seen.add(key);
      return { by, value, members, units: unitsOf(members, gainOf) };
    }),
  );
  const allChanged = slices.filter(
    ({ units }) => units.length >= 5 && units.every(({ difference }) => difference !== 0),
  );
  const others = slices.filter((slice) => !allChanged.includes(slice));
  const proven =
    allChanged.length > 0
      ? [...provenWorse(allChanged, alphas.allChanged), ...provenWorse(others, alphas.others)]
      : provenWorse(others, alphas.alone);
  return proven.map(harmOf).sort((a, b) => a.candidate - a.baseline - (b.candidate - b.baseline));
}

/** Those of the named scores on which the candidate is proven worse. */
export function harmedScores(pairs: readonly RowPair[], names: readonly string[]): HarmedSlice[] {
  const scores = [...new Set(names)].map((value) => {
    const members = pairsOn(pairs, value).filter(bothScored);
    return { by: "score", value, members, units: unitsOf(members, gainOf) };
  });
  return provenWorse(scores, alphas.alone).map(harmOf);
}

function harmOf({
  by,
  value,
  members,
}: {
  by: string;
  value: string;
  members: readonly RowPair<Scored>[];
}): HarmedSlice {
  const meanOf = (side: "baseline" | "candidate") => mean(members.map((pair) => pair[side].score));
  return { by, value, rows: members.length, baseline: meanOf("baseline"), candidate: meanOf("candidate") };
}

function provenWorse<T extends { readonly units: readonly PairedUnit[] }>(slices: readonly T[], alpha: number): T[] {
  const tested = worthTesting(slices, alpha);
  const adjusted = tested.length > 0 ? holm(tested.map(({ units }) => chanceOfLoss(units))) : [];
  return tested.filter((_, at) => (adjusted[at] ?? 1) <= alpha);
}

/** The one-sided p-value for "the candidate is worse". */
function chanceOfLoss(units: readonly PairedUnit[]): number {
  return pairedTest(units.map(({ difference, size }) => ({ difference: -difference, size }))).pValue;
}

/**
 * Tarone's rule: a slice in which too few rows changed to prove a loss, even if all had changed for the worse, cannot
 * raise a false alarm. Leaving those out keeps many quiet slices from hiding a ruined one.
 */
function worthTesting<T extends { readonly units: readonly PairedUnit[] }>(slices: readonly T[], alpha: number): T[] {
  const ranked = slices
    .filter(({ units }) => units.filter(({ difference }) => difference !== 0).length >= -Math.log2(alpha))
    .map((slice) => {
      const atWorst = slice.units.map(({ difference, size }) => ({ difference: -Math.abs(difference), size }));
      return { slice, least: chanceOfLoss(atWorst) };
    })
    .sort((a, b) => a.least - b.least);
  return ranked.filter(({ least }, at) => least <= alpha / (at + 1)).map(({ slice }) => slice);
}

function groupedBy<T extends { readonly row: Row }>(items: readonly T[], valueIn: (row: Row) => string | undefined) {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const value = valueIn(item.row);
    if (value === undefined) continue;
    const group = groups.get(value) ?? [];
    group.push(item);
    groups.set(value, group);
  }
  return groups;
}

// Japanese mixes kana with Han, so kana are looked for first.
const scripts = [
  ["Japanese", /[\p{sc=Hiragana}\p{sc=Katakana}]{2}/u] as const,
  ...["Han", "Hangul", "Arabic", "Hebrew", "Cyrillic", "Greek", "Devanagari", "Bengali", "Tamil", "Thai"].map(
    (name) => [name, new RegExp(`\\p{sc=${name}}{2}`, "u")] as const,
  ),
];

/** The script of a row's input. Latin letters stand in texts of every language, so any other script comes first. */
function scriptOf({ input }: Row): string {
  const text = Object.values(input)
    .map((value) => asText(value).slice(0, 2000))
    .join(" ");
  return scripts.find(([, letters]) => letters.test(text))?.[0] ?? "Latin";
}
