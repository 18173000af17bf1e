import { describePlace } from "@x/core";
import type { Table } from "../data/table.js";
import { findColumn, isObject } from "../data/table.js";
import { columnAt } from "../row.js";
import type { Scorer } from "./scorer.js";

// Warnings about a scorer that does not suit the answers.

/** `exact` gives an object all or nothing, and cannot say which field was wrong. */
export function objectsWarning(table: Table, expected = "expected"): string | undefined {
  const { read } = columnAt(table, expected);
  const answers = table.records.slice(0, 20).map(({ values }) => read(values));
  if (!answers.every((answer) => isObject(answer) || /^\s*\{\s*"/.test(String(answer)))) return undefined;
  const [key, ...others] = new Set(answers.flatMap((answer) => (isObject(answer) ? Object.keys(answer) : ["", " "])));
  const inner =
    key !== undefined && others.length === 0
      ? ` If the model should reply with the value alone, add --expected ${expected}.${key}.`
      : "";
  return `The answers are objects, which "exact" scores all or nothing. --scorer fields scores each field.${inner}`;
}

/** A field is often rightly `null`. A whole answer that is `null` is more often one that nobody has filled in. */
export function nullWarning(table: Table, { needsExpected, id }: Scorer, expected = "expected"): string | undefined {
  if (!needsExpected || id?.includes("field:")) return undefined;
  const column = findColumn(table, expected);
  const [first, ...others] = table.records.filter(({ values }) => column !== undefined && values[column] === null);
  if (!first) return undefined;
  const count = `${others.length + 1} of the ${table.records.length} rows`;
  return `The answer is null in ${count}, first in ${describePlace(first.place)}, so only the reply "null" is right there. Remove the rows that merely lack an answer.`;
}
