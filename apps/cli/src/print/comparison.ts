import { asText, counted, points } from "@x/core";
import { type ChangedRow, type Comparison, summaryTables, verdictText } from "@x/evaluator";
import type { CompareResult, RunReport } from "@x/integration";
import type { Outcome } from "../outcome.js";
import { failureLines } from "./failures.js";
import { tableLines } from "./table.js";
import { duration, excerpt, paint } from "./text.js";

const shownRows = 3;

export function scoreLines(comparison: Comparison): string[] {
  const { lift, interval, confidence, rows, errors } = comparison;
  const level = `${Number((confidence * 100).toFixed(2))}%`;
  const [scores, ...details] = summaryTables(comparison);
  return [
    ...tableLines(scores),
    `  lift       ${points(lift).padStart(5)} points (${level} interval ${points(interval[0])} to ${points(interval[1])})`,
    ...(errors > 0 ? [`  ${errors} of the ${rows} rows have no score on one side or both, and count for neither`] : []),
    ...details.flatMap((table) => ["", ...tableLines(table)]),
    ...failureLines(comparison),
  ];
}

export function verdictLine(comparison: Comparison): string {
  const { verdict, withheld, noWorse } = comparison;
  if (withheld) return paint("yellow", "Verdict: withheld, because too many rows failed.");
  const colour = noWorse ? "green" : verdict === "worse" || verdict === "mixed" ? "red" : "yellow";
  const more = verdictText(comparison);
  return more ? `${paint(colour, `Verdict: ${verdict}.`)} ${more}` : paint(colour, `Verdict: ${verdict}`);
}

/** Why a comparison ends the command with exit code 1 even without a gate. */
export function failureOf({ withheld, doubt, outcomes }: Comparison): string | undefined {
  return withheld ?? (outcomes.baseline.answered + outcomes.candidate.answered === 0 ? doubt : undefined);
}

/** Leaves out a long start that both answers share, which would fill the excerpts of both. */
function fromDifference(a: string, b: string): [string, string] {
  const [left, right] = [[...a], [...b]];
  const same = left.findIndex((char, at) => char !== right[at]);
  const from = (same < 0 ? left.length : same) - 14;
  const rest = (chars: string[]) => `…${chars.slice(from).join("")}`;
  return from > 10 ? [rest(left), rest(right)] : [a, b];
}

export function changedRows(title: string, rows: readonly ChangedRow[]): string[] {
  const lines = rows.slice(0, shownRows).flatMap(({ row, baseline, candidate }) => {
    // The shortest first, so that a question is not cut off by its passages.
    const input = Object.values(row.input).map((value) => asText(value));
    if (input.join(" | ").length > 96) input.sort((a, b) => a.length - b.length);
    const [before, after] = fromDifference(baseline, candidate);
    const expected = row.expected === undefined ? "" : ` (expected ${excerpt(row.expected, 40)})`;
    return [
      `  ${excerpt(input.join(" | "), 96)}`,
      paint("dim", `    "${excerpt(before, 36)}" -> "${excerpt(after, 36)}"${expected}`),
    ];
  });
  return [
    `${title} ${counted(rows.length, "row")}${rows.length > shownRows ? ", such as" : ""}${rows.length > 0 ? ":" : "."}`,
    ...lines,
  ];
}

export function usageLine({ model, calls, cachedCalls, embeddings, tokens, cost, seconds }: RunReport): string {
  const cached = cachedCalls > 0 ? ` and ${counted(cachedCalls, "cached answer")}` : "";
  const embedded = embeddings
    ? `, ${counted(embeddings.texts, "embedding")}${embeddings.cached > 0 ? ` and ${embeddings.cached} cached` : ""}`
    : "";
  const price = cost === null ? "cost unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
  return paint(
    "dim",
    `${counted(calls, "call")}${cached}${embedded}, ${counted(tokens, "token")}, ${price}, ${duration(seconds)}, ${model}`,
  );
}

export function colouredDiff(diff: string): string {
  return diff.trimEnd().replace(/^[+-].*/gm, (line) => paint(line.startsWith("+") ? "green" : "red", line));
}

/** A comparison for `--json`: only its changed rows are listed, and they are flat. */
export function comparisonJson<T extends Comparison>({ pairs: _, ...comparison }: T): object {
  const flat = ({ row, ...outputs }: ChangedRow) => ({
    input: row.input,
    expected: row.expected,
    ...outputs,
    place: row.place,
  });
  return { ...comparison, fixed: comparison.fixed.map(flat), broken: comparison.broken.map(flat) };
}

export function comparisonOutcome(result: CompareResult, offer: readonly string[] = []): Outcome {
  const model = result.candidateModel === result.model ? result.model : `${result.model} -> ${result.candidateModel}`;
  const lines = [
    ...changedRows("Fixed", result.fixed),
    ...changedRows("Broke", result.broken),
    "",
    `On ${counted(result.rows, "row")}:`,
    ...scoreLines(result),
    "",
    verdictLine(result),
    ...offer,
    usageLine({ ...result, model }),
  ];
  return { json: comparisonJson(result), text: lines.join("\n"), failure: failureOf(result) };
}
