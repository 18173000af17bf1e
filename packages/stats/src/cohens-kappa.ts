import { check, checkList } from "./check.js";
import type { Statistic } from "./result.js";

type Label = string | number | boolean;

/** How far two raters' labels for the same rows agree beyond chance. `agreement` is the plain share of equal labels. */
export function cohensKappa(
  first: ArrayLike<Label>,
  second: ArrayLike<Label>,
): Statistic<{ readonly kappa: number; readonly agreement: number }> {
  const [firstCounts, secondCounts] = [countLabels("first", first), countLabels("second", second)];
  const rows = first.length;
  check(second.length === rows, "second.length", second.length, `as many labels as the first rater gave, ${rows}`);
  if (rows < 2) return { defined: false, reason: "Agreement beyond chance needs two rows." };

  const agreed = Array.from(first).filter((label, row) => label === second[row]).length;
  let equalPairs = 0;
  for (const [label, count] of firstCounts) equalPairs += count * (secondCounts.get(label) ?? 0);
  if (equalPairs === rows * rows) return { defined: false, reason: "Both raters gave every row the same one label." };
  return { defined: true, kappa: (agreed * rows - equalPairs) / (rows * rows - equalPairs), agreement: agreed / rows };
}

function countLabels(field: string, labels: ArrayLike<Label>): Map<Label, number> {
  checkList(field, labels);
  const counts = new Map<Label, number>();
  for (const [row, label] of Array.from(labels).entries()) {
    const valid = typeof label === "string" || typeof label === "boolean" || Number.isFinite(label);
    check(valid, `${field}[${row}]`, label, "a string, a finite number or a boolean");
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return counts;
}
