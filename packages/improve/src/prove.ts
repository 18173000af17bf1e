import { hashOf, isWhetstoneError, WhetstoneError } from "@x/core";
import type { RowResult } from "@x/evaluator";
import {
  answerRows,
  askBothAgain,
  type Comparison,
  callsPerRow,
  compareEvaluations,
  hasColumn,
  lowestScores,
  type Row,
} from "@x/evaluator";
import { alphaForLook } from "@x/stats";
import { allowingFor } from "./large-groups.js";
import type { Ledger } from "./looks.js";
import { countLook } from "./looks.js";
import type { ImproveSetup } from "./options.js";
import type { Run } from "./run.js";
import type { Side } from "./side.js";
import { hasSamePrompts, runningFor } from "./side.js";
import type { Stop } from "./stops.js";
import { sequenceOf } from "./stops.js";

interface ProofSetup {
  readonly baseline: Side;
  readonly candidate: Side;
  readonly holdout: readonly Row[];
  readonly seed?: number;
  readonly margin?: number;
  readonly by?: string | readonly string[];
  readonly keep?: readonly string[];
  readonly proof?: ImproveSetup["proof"];
  readonly mayStop?: ImproveSetup["mayStop"];
  /** The share of all rows that the holdout cannot speak for. */
  readonly unrepresented: number;
}

type Proof = Comparison & { look?: number };

/** The one meeting of a candidate with the holdout. */
export async function prove(ledger: Ledger, run: Run, setup: ProofSetup): Promise<Proof> {
  const [baseline, candidate] = [setup.baseline.prompt, setup.candidate.prompt];
  const { holdout, margin = 0, keep, mayStop = () => true } = setup;
  const { scorer } = run;
  const { rows, stops } =
    setup.proof === "sequential" ? sequenceOf(holdout) : { rows: holdout, stops: [{ rows: holdout.length, share: 1 }] };
  // A column that only rows outside the holdout have makes no slice here.
  const by = [setup.by ?? []].flat().filter((column) => hasColumn(rows, column));
  const running = [runningFor(run, setup.baseline), runningFor(run, setup.candidate)] as const;
  const unchanged = hasSamePrompts(setup.baseline, setup.candidate) && !setup.candidate.model;
  run.enter("prove", rows.length * (callsPerRow(run, baseline) + (unchanged ? 0 : callsPerRow(run, candidate))));

  const meeting = { key: keyOf(run, setup), rows: holdout.map((row) => row.key) };
  const [before, after, inOrder]: [RowResult[], RowResult[], RowResult[]] = [[], [], []];

  async function proveFrom([stop, ...later]: readonly Stop[]): Promise<Proof> {
    const next = rows.slice(before.length, stop?.rows);
    const [batch, theirBatch] = [
      { ...running[0], rows: next },
      { ...running[1], rows: next },
    ];
    const first = await answerRows(baseline, batch);
    if (unchanged) return compareEvaluations({ results: first }, { results: first }, { scorer });

    // Counted before the candidate's answers exist too, so that breaking off a run that looks bad buys no free look.
    await countLook(ledger, meeting, [...inOrder, ...first]);
    const second = await answerRows(candidate, theirBatch);
    const [ours, theirs] = await askBothAgain([baseline, first, batch], [candidate, second, theirBatch]);
    for (const result of ours.results) before.push(result);
    for (const result of theirs.results) after.push(result);
    for (const result of [...ours.results, ...theirs.results]) inOrder.push(result);
    const look = await countLook(ledger, meeting, inOrder);

    const alpha = alphaForLook(look) * (stop?.share ?? 1);
    const compared = compareEvaluations({ results: before }, { results: after }, { alpha, margin, by, keep, scorer });
    const result = { ...allowingFor(setup.unrepresented, compared), look };
    if (later.length === 0) return result;
    const early = {
      ...result,
      stoppedEarly: { of: rows.length, candidateAtLeast: lowestScores(after, result, alpha) },
    };
    const isSettled = result.verdict === "better" || (result.verdict === "worse" && result.interval[1] < -margin);
    return isSettled && mayStop(early) ? early : proveFrom(later);
  }

  try {
    return await proveFrom(stops);
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    throw new WhetstoneError(error.code, `${error.problem} The proof is unfinished.`, {
      hint: "Every answer so far is kept: run it again to go on from here.",
    });
  }
}

/** A hash of all that decides the proof's result, chance aside. It is stored, so it never changes. */
function keyOf(
  { model, judge, scorer, task }: Run,
  { baseline, candidate, holdout, seed = 0, proof }: ProofSetup,
): string {
  const models = [model, judge, ...(candidate.model ? [candidate.model] : [])].map(({ id, endpoint }) => [
    id,
    endpoint,
  ]);
  const functions = [scorer, task].map((each) => each && (each.id ?? String(each)));
  const rows = holdout.map(({ input, expected, group, columns }) => [
    input,
    group,
    scorer.needsExpected ? expected : columns,
  ]);
  const more = [
    ...(proof === "sequential" ? [proof] : []),
    ...(baseline.beside ? [baseline.beside, candidate.beside] : []),
  ];
  return hashOf([baseline.prompt, candidate.prompt, models, functions, seed, rows, ...more]);
}
