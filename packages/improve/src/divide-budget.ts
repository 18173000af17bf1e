import { counted, WhetstoneError } from "@x/core";
import { type Row, type Split, unitOf } from "@x/evaluator";
import { smallestBudget } from "@x/optimizer";

/** How `improve` divides its rows and calls. It depends on nothing that a run changes, so a resumed run has the same. */
export interface Plan {
  readonly train: readonly Row[];
  readonly validation: readonly Row[];
  /** The holdout, or as much of it as the budget can pay for. */
  readonly holdout: readonly Row[];
  readonly calls: { readonly total: number; readonly search: number; readonly proof: number };
}

interface PlanOptions {
  readonly calls?: number;
  /** The calls that go neither to the search nor to the proof. */
  readonly besides?: number;
  /** The most calls that running and scoring one row takes. */
  readonly perRow: { readonly baseline: number; readonly candidate: number };
  /** The user chose the holdout, so it is used whole wherever a search still fits beside it. */
  readonly holdoutGiven: boolean;
  readonly file?: string;
}

/** On fewer independent rows than this, next to nothing can be proven. */
export const fewestHoldoutUnits = 10;
const defaults = { searchCalls: 400, holdoutRows: 400 };
const largestProofShare = 0.7;
/** The share of the budget that is kept back for retries. */
const retryShare = 0.02;

export function divideBudget(
  { train, validation, holdout }: Split,
  { calls, besides = 0, perRow: { baseline, candidate: perRow }, holdoutGiven, file }: PlanOptions,
): Plan {
  const units = countUnits(holdout);
  if (units < fewestHoldoutUnits || train.length < 2 || validation.length < 2) {
    const noun = holdout.some((row) => row.group !== undefined) ? "group" : "distinct row";
    throw new WhetstoneError(
      "TOO_FEW_ROWS",
      `Too few rows to prove anything: ${train.length} to learn from, ${validation.length} to choose on and ${counted(units, noun)} to prove on.`,
      {
        place: { file },
        hint: `A proof needs at least ${fewestHoldoutUnits}. Give 50 rows or more; 500 can prove a gain of about ten points. For a prompt, people can judge the proof instead: see improve --inputs.`,
      },
    );
  }

  // The proof is planned for the dearest candidate, since the plan is made before the winner is known.
  const perPair = baseline + perRow;
  const usualRows = holdoutGiven ? holdout.length : Math.min(holdout.length, defaults.holdoutRows);
  const total = Math.floor(calls ?? (besides + perPair * usualRows + perRow * defaults.searchCalls) / (1 - retryShare));
  const usable = total - Math.floor(total * retryShare) - besides;
  const forProof = Math.min(usable - perRow * smallestBudget, holdoutGiven ? Infinity : usable * largestProofShare);
  const rows = sampleOf(holdout, calls === undefined ? usualRows : Math.max(0, Math.floor(forProof / perPair)));
  if (countUnits(rows) < fewestHoldoutUnits) {
    throw new WhetstoneError("BUDGET_TOO_SMALL", `A budget of ${total} calls cannot pay for a search and a proof.`, {
      hint: `A proof costs ${perPair} calls a row and a search at least ${perRow * smallestBudget}; ${perPair * usualRows + perRow * 100} would do for these rows.`,
    });
  }
  const proof = perPair * rows.length;
  return { train, validation, holdout: rows, calls: { total, search: usable - proof, proof } };
}

export function callsWithoutProof(calls: number | undefined, perRow: number, besides: number): Plan["calls"] {
  const total = Math.floor(calls ?? (besides + perRow * defaults.searchCalls) / (1 - retryShare));
  return { total, search: total - Math.floor(total * retryShare) - besides, proof: 0 };
}

/** The holdout is in the order of its groups, so its first rows could all be of one. Rows are drawn one by one instead. */
export function sampleOf(holdout: readonly Row[], size: number): Row[] {
  const rankOf = (row: Row) => row.key.slice(8);
  const drawn = new Set(
    holdout.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : Number(rankOf(a) > rankOf(b)))).slice(0, size),
  );
  return holdout.filter((row) => drawn.has(row));
}

function countUnits(rows: readonly Row[]): number {
  return new Set(rows.map(unitOf)).size;
}
