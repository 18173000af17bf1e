import { hashOf, isWhetstoneError, type Prompt, WhetstoneError } from "@x/core";
import {
  answerRows,
  askBothAgain,
  type Comparison,
  callsPerRow,
  compareEvaluations,
  hasColumn,
  type Row,
} from "@x/evaluator";
import { alphaForLook } from "@x/stats";
import { allowingFor } from "./large-groups.js";
import type { Ledger } from "./looks.js";
import { countLook } from "./looks.js";
import type { Run } from "./run.js";

interface ProofSetup {
  readonly baseline: Prompt;
  readonly candidate: Prompt;
  readonly holdout: readonly Row[];
  readonly seed?: number;
  readonly margin?: number;
  readonly by?: string | readonly string[];
  readonly keep?: readonly string[];
  /** The share of all rows that the holdout cannot speak for. */
  readonly unrepresented: number;
}

/** The one meeting of a candidate with the holdout. */
export async function prove(ledger: Ledger, run: Run, setup: ProofSetup): Promise<Comparison & { look?: number }> {
  const { baseline, candidate, holdout: rows, margin, keep } = setup;
  const { scorer } = run;
  // A column that only rows outside the holdout have makes no slice here.
  const by = [setup.by ?? []].flat().filter((column) => hasColumn(rows, column));
  const running = { ...run.running(), rows };
  const unchanged = hashOf(baseline) === hashOf(candidate);
  run.enter("prove", rows.length * (callsPerRow(run, baseline) + (unchanged ? 0 : callsPerRow(run, candidate))));
  try {
    const first = await answerRows(baseline, running);
    if (unchanged) return compareEvaluations({ results: first }, { results: first }, { scorer });

    // Counted before the candidate's answers exist too, so that breaking off a run that looks bad buys no free look.
    const meeting = { key: keyOf(run, setup), rows: rows.map((row) => row.key) };
    await countLook(ledger, meeting, first);
    const second = await answerRows(candidate, running);
    const [before, after] = await askBothAgain([baseline, first, running], [candidate, second, running]);
    const look = await countLook(ledger, meeting, [...before.results, ...after.results]);
    const comparison = compareEvaluations(before, after, { alpha: alphaForLook(look), margin, by, keep, scorer });
    return { ...allowingFor(setup.unrepresented, comparison), look };
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    throw new WhetstoneError(error.code, `${error.problem} The proof is unfinished.`, {
      hint: "Every answer so far is kept: run it again to go on from here.",
    });
  }
}

/** A hash of all that decides the proof's result, chance aside. It is stored, so it never changes. */
function keyOf({ model, judge, scorer, task }: Run, { baseline, candidate, holdout, seed = 0 }: ProofSetup): string {
  const models = [model, judge].map(({ id, endpoint }) => [id, endpoint]);
  const functions = [scorer, task].map((each) => each && (each.id ?? String(each)));
  const rows = holdout.map(({ input, expected, group, columns }) => [
    input,
    group,
    scorer.needsExpected ? expected : columns,
  ]);
  return hashOf([baseline, candidate, models, functions, seed, rows]);
}
