import { counted, describePlace } from "@x/core";
import { familyOf, type Row } from "@x/evaluator";

/** Says how many of the rows, which have been through `linkCopies`, are near copies, and where to see one. */
export function warnOfCopies(rows: readonly Row[], warn: (warning: string) => void): void {
  const copies = rows.filter((row) => row.original);
  const [copy] = copies;
  const original = copy && rows.find((row) => row.key === familyOf(copy));
  if (!original) return;
  const example = `${describePlace(copy.place)} nearly repeats ${describePlace(original.place)}`;
  warn(
    `Near copies are scored, but count as one with their originals in an interval. This concerns ${counted(copies.length, "row")}; for example, ${example}.`,
  );
}

/** The rows that pass `test`, or have a copy that does. */
export function withCopies(rows: readonly Row[], test: (row: Row) => boolean): Set<Row> {
  const families = new Set(rows.filter(test).map(familyOf));
  return new Set(rows.filter((row) => families.has(familyOf(row))));
}
