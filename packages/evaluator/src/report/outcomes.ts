import { counted, describePlace, type FailureCause, type Outcomes } from "@x/core";
import type { Comparison } from "../compare.js";
import type { RowResult } from "../row-result.js";
import { answersOf } from "../row-result.js";
import { causeOf } from "../summary/outcomes.js";
import type { Result } from "./gates.js";
import type { SummaryTable } from "./table.js";

interface Side {
  readonly name: string;
  readonly outcomes: Outcomes;
  readonly results: () => readonly RowResult[];
}

export function sidesOf(result: Result): Side[] {
  if ("results" in result) return [{ name: "prompt", outcomes: result.outcomes, results: () => result.results }];
  return (["baseline", "candidate"] as const).map((name) => ({
    name,
    outcomes: result.outcomes[name],
    results: () => result.pairs.map((pair) => pair[name]),
  }));
}

/** How each side's rows ended. Absent where every row was answered. */
export function outcomesTable(result: Result): SummaryTable | undefined {
  const sides = sidesOf(result);
  if (sides.every(({ outcomes }) => outcomes.causes.length === 0)) return undefined;
  return {
    header: ["", "answered", "failed by the prompt (scored 0)", "failed by the provider (not scored)"],
    rows: sides.map(({ name, outcomes: { answered, failedByPrompt, failedByProvider } }) => [
      name,
      ...[answered, failedByPrompt, failedByProvider].map(String),
    ]),
  };
}

export interface FailureNote {
  /** How many rows of which side failed, why, and what to do. */
  readonly summary: string;
  /** The first of those rows, with its message. It may quote users' text. */
  readonly example: string;
}

/** A note for each cause of failure on each side. */
export function failureNotes(result: Result): FailureNote[] {
  return sidesOf(result).flatMap(({ name, outcomes, results }) =>
    outcomes.causes.map(({ cause, rows, problem, hint }) => ({
      summary: `${counted(rows, "row")} of the ${name} failed (${cause}). ${problem} ${hint}`,
      example: exampleOf(cause, results()),
    })),
  );
}

function exampleOf(cause: FailureCause, results: readonly RowResult[]): string {
  const { row, failure, error } = answersOf(results).find((result) => causeOf(result) === cause) as RowResult;
  return `${describePlace(row.place)}: ${(failure ?? error)?.message}`;
}

/** What a reader must know of a proof that stopped early. */
export function stopText({ stoppedEarly, rows }: Pick<Comparison, "stoppedEarly" | "rows">): string {
  return stoppedEarly
    ? ` The proof stopped early, after ${rows} of ${stoppedEarly.of} rows, so the scores may flatter the candidate.`
    : "";
}
