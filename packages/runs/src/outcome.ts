import type { RunAnswer, RunResult, RunRow, RunRowOutcome, RunScore } from "@x/core";
import { counted, percent, plainPercent, points, withoutAddress } from "@x/core";
import type { PlainBaselines } from "@x/evaluator";
import {
  type Comparison,
  type Evaluation,
  labelMeasures,
  type Row,
  type RowResult,
  stopText,
  verdictText,
} from "@x/evaluator";

interface Compared extends Comparison {
  readonly model?: string;
  readonly candidateModel?: string;
  readonly baselines?: PlainBaselines;
  /** Only an improvement has these two. */
  readonly diff?: string;
  readonly history?: readonly unknown[];
  /** Absent where an improvement found no candidate. */
  readonly look?: number;
}
export type Outcome = Evaluation | Compared;

const sidesOf = ({ outcomes }: Outcome) =>
  "causes" in outcomes ? [outcomes] : [outcomes.baseline, outcomes.candidate];
/** The doubt itself may quote a row, so it is stored among the warnings, which are erased with their feedback. */
const doubted = "The scores are in doubt; the run's warnings say why.";

const rowsScored = ({ rows, errors }: Outcome) => counted(rows - errors, "row");

export function resultOf(outcome: Outcome, unchanged: boolean): RunResult {
  const result = figuresOf(outcome, unchanged);
  const outcomes = sidesOf(outcome);
  const names = outcomes.length === 1 || unchanged ? ["prompt"] : ["baseline", "candidate"];
  const failures = names.map((name, at) => {
    const rows = outcomes[at]?.failedByPrompt;
    return rows && `The ${name} made ${counted(rows, "row")} fail, which count as wrong.`;
  });
  const sentence = [result.sentence, ...failures, outcome.doubt && doubted].filter(Boolean).join(" ");
  return { ...result, sentence, outcomes };
}

function figuresOf(outcome: Outcome, unchanged: boolean): RunResult {
  const { rows, errors, interval } = outcome;
  if ("results" in outcome) {
    const { score } = outcome;
    const sentence = `The prompt scores ${percent(score)} on ${rowsScored(outcome)} (95% interval ${percent(interval[0])} to ${percent(interval[1])}).`;
    const { cost, tokens } = outcome.perRow;
    return { sentence, rows, errors, score, interval, confidence: 0.95, perRow: { cost, tokens } };
  }
  const { verdict, baseline, candidate, lift, confidence } = outcome;
  const sentence = unchanged
    ? `The search found nothing better than the prompt, which scores ${percent(baseline)} on ${rowsScored(outcome)}.`
    : verdictSentence(outcome);
  const changed = { fixed: outcome.fixed.length, broken: outcome.broken.length };
  const figures = { rows, errors, interval, confidence, verdict, baseline, candidate, lift };
  return { sentence, ...figures, ...changed, ...besides(outcome) };
}

function besides({ model, candidateModel, baselines, perRow, gradedByModel }: Compared): Partial<RunResult> {
  function ratioOf(measure: keyof typeof perRow.baseline): number | undefined {
    const [before, after] = [perRow.baseline[measure], perRow.candidate[measure]];
    return before && after !== null ? after / before : undefined;
  }
  return {
    gradedByModel,
    costRatio: ratioOf("cost") ?? ratioOf("tokens"),
    latencyRatio: ratioOf("latencyMs"),
    candidateModel: candidateModel === model ? undefined : candidateModel,
    withoutModel: baselines && {
      majority: baselines.majority.score,
      nearestNeighbour: baselines.nearestNeighbour.score,
      regression: baselines.regression?.score,
    },
  };
}

function verdictSentence(comparison: Comparison): string {
  const { verdict, baseline, candidate, lift, interval, confidence } = comparison;
  const claims = {
    better: "better",
    worse: "worse",
    mixed: "worse on some rows",
    "not-proven": "not proven better or worse",
  };
  // The slices' values may be users' text, so they are stored among the warnings too.
  const slices = `It is proven worse on ${counted(comparison.harmed.length, "slice")}, which the run's warnings name.`;
  const more = verdict === "mixed" ? slices : comparison.doubt ? "" : verdictText(comparison);
  const range = `${plainPercent(confidence)} interval ${points(interval[0])} to ${points(interval[1])}`;
  const scores = `${percent(candidate)} against ${percent(baseline)} on ${rowsScored(comparison)}`;
  return `The candidate is ${claims[verdict]}: it scores ${scores}, ${points(lift)} points (${range}).${stopText(comparison)} ${more}`.trim();
}

/** Each row as it is stored, beside the row that it was made from. */
export function* rowsIn(outcome: Outcome): Generator<[RunRow, Row]> {
  let number = 0;
  for (const each of "results" in outcome ? outcome.results : outcome.pairs) {
    const answers = ("baseline" in each ? [each.baseline, each.candidate] : [each]).map(answerOf);
    const { input, expected, group } = each.row;
    const others = Object.entries(each.row.columns).filter(
      ([name]) => name !== "expected" && !Object.hasOwn(input, name),
    );
    const columns = others.length > 0 ? Object.fromEntries(others) : undefined;
    yield [{ number: ++number, input, expected, group, columns, outcome: outcomeOf(answers), answers }, each.row];
  }
}

function answerOf(result: RowResult): RunAnswer {
  const { output, score, reason, failure, error, scores, trace, context, usage, cost, latencyMs, repeats } = result;
  const why = failure ? withoutAddress(failure.message) : reason;
  return {
    ...{ output, score, reason: why, failure: failure?.cause, error: error && withoutAddress(error.message) },
    ...{
      scores,
      trace: trace?.map((step) => ({ ...step })),
      context,
      usage,
      cost,
      latencyMs,
      repeats: repeats?.map(answerOf),
    },
  };
}

export function scoresIn(outcome: Outcome): RunScore[] {
  const labels = "results" in outcome ? outcome.labels : outcome.labels?.candidate;
  const named: RunScore[] =
    "results" in outcome
      ? Object.entries(outcome.scores).map(([name, figures]) => ({ name, ...figures }))
      : Object.entries(outcome.scores).map(([name, { candidate, ...figures }]) => ({
          name,
          score: candidate,
          ...figures,
        }));
  const rows = outcome.rows - outcome.errors;
  return [
    ...named,
    ...labelMeasures.flatMap((name) =>
      labels && !Object.hasOwn(outcome.scores, name) ? { name, rows, ...labels[name] } : [],
    ),
  ];
}

function outcomeOf(answers: readonly RunAnswer[]): RunRowOutcome {
  if (answers.some(({ score }) => score === undefined)) return "errored";
  const [before = 0, after] = answers.map(({ score }) => score);
  if (after === undefined) return before === 1 ? "passed" : "failed";
  if (after === before) return "same";
  return after > before ? "fixed" : "broken";
}
