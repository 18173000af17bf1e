// Slips in a dataset's answers that need no model to find.
import { counted, describePlace } from "@x/core";
import { distance } from "fastest-levenshtein";
import { quoted } from "./data/table.js";
import { labelsOf } from "./labels.js";
import type { Row } from "./row.js";
import { firstDifference, structureOf } from "./scorers/json-value.js";
import { normalizeAnswer } from "./scorers/normalize.js";

/** The sets of rows that have one input and more than one answer. */
export function conflictsIn(rows: readonly Row[]): Row[][] {
  const [firsts, repeated] = [new Map<string, Row>(), new Map<string, Row[]>()];
  for (const row of rows) {
    if (row.expected === undefined) continue;
    const first = firsts.get(row.key);
    if (!first) firsts.set(row.key, row);
    else if (!repeated.get(row.key)?.push(row)) repeated.set(row.key, [first, row]);
  }
  const answerOf = ({ expected = "" }: Row) => structureOf(expected) ?? expected;
  return [...repeated.values()].filter((same) =>
    same.some((row) => firstDifference(answerOf(row), answerOf(same[0] as Row))),
  );
}

export interface Typo {
  readonly label: string;
  /** The common label that it nearly is, and how many rows have that. */
  readonly meant: { readonly label: string; readonly rows: number };
  readonly rows: readonly Row[];
}

/** The labels that differ by a letter or two from one that is at least five times as common. */
export function typosIn(rows: readonly Row[]): Typo[] {
  if (!labelsOf(rows)) return [];
  const groups = new Map<string, Row[]>();
  for (const row of rows) if (row.expected && !groups.get(row.expected)?.push(row)) groups.set(row.expected, [row]);
  const labels = [...groups]
    .map(([label, having]) => ({ label, having, plain: normalizeAnswer(label) }))
    .sort((a, b) => b.having.length - a.having.length);
  // "level_1" and "level_2" are two labels, and so are "valid" and "invalid".
  const digitsOf = (text: string) => text.replace(/\D/g, "");
  const isNear = (a: string, b: string) => {
    const [shorter = "", longer = ""] = [a, b].sort((x, y) => x.length - y.length);
    const isPrefixed = longer.length - shorter.length > 1 && longer.endsWith(shorter);
    const edits = distance(...([a, b].map((text) => text.replace(/[ _-]/g, "")) as [string, string]));
    const isSwap = edits === 2 && [...a].sort().join() === [...b].sort().join();
    return (
      a !== b &&
      shorter.length >= 4 &&
      !isPrefixed &&
      digitsOf(a) === digitsOf(b) &&
      (edits <= (shorter.length < 9 ? 1 : 2) || isSwap)
    );
  };
  return labels.flatMap(({ label, having, plain }) => {
    const meant = labels.find((other) => other.having.length >= 5 * having.length && isNear(plain, other.plain));
    return meant ? { label, meant: { label: meant.label, rows: meant.having.length }, rows: having } : [];
  });
}

const mostNamed = 3;

/** The places of a few rows, with their file named once. */
export function placesOf(rows: readonly Row[]): string {
  const places = rows
    .slice(0, 5)
    .map(({ place }, at) => describePlace(at === 0 ? place : { ...place, file: undefined }));
  return places.join(" and ") + (rows.length > places.length ? ` and ${rows.length - places.length} more` : "");
}

/** A warning for the conflicts, and one for each likely typo. */
export function faultWarnings(rows: readonly Row[]): string[] {
  const conflicts = conflictsIn(rows);
  const named = conflicts.slice(0, mostNamed).map(placesOf).join("; ");
  return [
    ...(conflicts.length > 0
      ? [
          `Rows with the same input have different answers, for ${counted(conflicts.length, "input")}: ${named}${conflicts.length > mostNamed ? "; and more" : ""}.`,
        ]
      : []),
    ...typosIn(rows)
      .slice(0, 10)
      .map(
        ({ label, meant, rows: having }) =>
          `${placesOf(having)}: The label ${quoted([label])} may be a typo for ${quoted([meant.label])}, which ${meant.rows} rows have.`,
      ),
  ];
}
