import { asText, lookUp, type Variables, WhetstoneError } from "@x/core";
import { findColumn, quoted, type Table } from "../data/table.js";
import { type Row, rowsOf } from "../row.js";
import { foldText } from "../scorers/normalize.js";
import type { Scorer, ScorerInput } from "../scorers/scorer.js";

export interface CaseOptions {
  /** The scorer under test. */
  readonly scorer: Scorer;
  /** A column of second answers. The label then says whether the first is the better of the two. */
  readonly other?: string;
  /** The column of the answers to grade. Default: `output`. */
  readonly output?: string;
  /** The column that says whether each should pass. Default: `label`. */
  readonly label?: string;
  /** The columns that the answers reply to. Default: `input`, where there is one. */
  readonly inputs?: readonly string[];
  /** The column of reference answers. Default: `expected`, where there is one. */
  readonly expected?: string;
  /** The lowest score that passes. Default: 0.5. */
  readonly threshold?: number;
}

/** A recorded answer, and what people said of it. */
export interface Case {
  readonly row: Row;
  readonly input: Variables;
  readonly output: string;
  readonly other?: string;
  readonly expected: string;
  readonly label: boolean;
}

const verdicts = new Map([
  ...["pass", "true", "yes", "1"].map((word) => [word, true] as const),
  ...["fail", "false", "no", "0"].map((word) => [word, false] as const),
]);

const isPairwise = ({ id }: Scorer) => id?.startsWith("pairwise:");

export function casesOf(table: Table, options: CaseOptions): Case[] {
  const { scorer, output = "output", label = "label", expected, threshold = 0.5 } = options;
  if (!(threshold > 0 && threshold <= 1)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The threshold must be above 0 and at most 1, not ${threshold}.`);
  }
  const { inputs = findColumn(table, "input") === undefined ? [] : ["input"] } = options;
  const [outputColumn, labelColumn] = [columnFor(table, output, "--output"), columnFor(table, label, "--label")];
  const otherColumn = options.other === undefined ? undefined : columnFor(table, options.other, "--other");
  if (expected !== undefined && findColumn(table, expected) === labelColumn) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The judge would be shown the labels as its reference answers.");
  }
  const rows = rowsOf(table, {
    variables: [outputColumn, ...inputs, ...(otherColumn ? [otherColumn] : [])],
    expected,
    answersOptional: !scorer.needsExpected || (otherColumn !== undefined && isPairwise(scorer)),
    answerColumns: [labelColumn, ...(scorer.answerColumns ?? [])],
  });
  const labels = rows.map((row) => labelOf(row, labelColumn));
  if (new Set(labels).size < 2) {
    throw new WhetstoneError(
      "INVALID_DATA",
      "Every row has the same label, so a judge that never varies would look perfect.",
      {
        place: { file: table.file, field: labelColumn },
        hint: "Label some good answers and some bad ones.",
      },
    );
  }

  return rows.map((row, at) => ({
    row,
    input: Object.fromEntries(inputs.map((name) => [name, lookUp(row.input, name)])),
    output: asText(lookUp(row.input, outputColumn)),
    other: otherColumn && asText(lookUp(row.input, otherColumn)),
    expected: row.expected ?? "",
    label: labels[at] === true,
  }));
}

/** What a scorer says of a case. `passes` is `undefined` where it holds two answers equal. */
export async function gradeCase(
  { row, input, output, other, expected }: Omit<Case, "label">,
  { scorer, threshold = 0.5, ...judging }: Pick<CaseOptions, "scorer" | "threshold"> & Partial<ScorerInput>,
): Promise<{ score: number; reason?: string; passes?: boolean }> {
  const scoring = { ...judging, input, output, expected, columns: row.columns };
  const { score, reason } = await scorer(
    other !== undefined && isPairwise(scorer) ? { ...scoring, expected: other } : scoring,
  );
  if (other === undefined) return { score, reason, passes: score >= threshold };
  const toBeat = isPairwise(scorer) ? 0.5 : (await scorer({ ...scoring, output: other })).score;
  return { score, reason, passes: score === toBeat ? undefined : score > toBeat };
}

function columnFor(table: Table, name: string, flag: string): string {
  const column = findColumn(table, name);
  if (column !== undefined) return column;
  throw new WhetstoneError("MISSING_COLUMN", `There is no column "${name}".`, {
    place: { file: table.file },
    hint: `The columns are ${quoted(table.columns)}. Name one with ${flag}.`,
  });
}

function labelOf({ columns, place }: Row, field: string): boolean {
  const text = asText(lookUp(columns, field) ?? "");
  const verdict = verdicts.get(foldText(text));
  if (verdict !== undefined) return verdict;
  throw new WhetstoneError("INVALID_DATA", `${quoted([text])} is no label.`, {
    place: { ...place, field },
    hint: "Write pass or fail, true or false, yes or no, or 1 or 0.",
  });
}
