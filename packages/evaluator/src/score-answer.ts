import type { Model, PromptFailure } from "@x/core";
import { withoutCitations } from "@x/runner";
import { chunksOf, contextIn } from "./context.js";
import type { Row } from "./row.js";
import type { RowResult } from "./row-result.js";
import type { Score, ScorerInput } from "./scorers/scorer.js";
import type { ScorerSet } from "./scorers/scorer-set.js";
import { problemOf } from "./summary/outcomes.js";
import { type Answer, traceOf } from "./task/run-task.js";

/** What a result keeps of its answer, however it is scored. */
export function unscored(
  row: Row,
  { output, toolCalls, steps, context, labelScores, usage, cost, latencyMs }: Partial<Answer> = {},
): RowResult {
  return {
    row,
    output,
    trace: traceOf(toolCalls),
    ...(steps && { steps }),
    ...(context && { context }),
    ...(labelScores && { labelScores }),
    usage,
    cost,
    latencyMs,
  };
}

export async function scoreAnswer(
  row: Row,
  answer: Answer,
  { scorer, judge, signal }: { scorer: ScorerSet; judge: Model; signal?: AbortSignal },
): Promise<RowResult> {
  const kept = unscored(row, answer);
  const { value, toolCalls, latencyMs, cost } = answer;
  const plain = (text: string) => (scorer.needsExpected && answer.cites ? withoutCitations(text) : text);
  const { input, columns } = row;
  const [output, expected] = [plain(answer.output), plain(row.expected ?? "")];
  const context = answer.context ?? contextIn(columns) ?? toolCalls?.flatMap(({ result }) => chunksOf(result));
  const scoring = {
    output,
    value,
    expected,
    input,
    columns,
    toolCalls,
    trace: kept.trace,
    context,
    latencyMs,
    cost,
    judge,
    signal,
  };
  const { score, reason, scores } = await scorer(scoring);
  const result = { ...kept, score, reason, ...(scores && { scores }) };
  const taken = answerTaken(scorer, scoring, result);
  if (score === 1 && taken === undefined) return result;
  return {
    ...result,
    ...(taken !== undefined && { answer: taken }),
    ...(score < 1 && (await isUnwinnable(scorer, scoring)) && { unwinnable: true }),
  };
}

/** Only a scorer that compares with the row's answer can say that the output is that answer. The deciding one comes first. */
function answerTaken(
  { members, primary, deciding }: ScorerSet,
  scoring: ScorerInput,
  { score, scores }: Score,
): string | undefined {
  if (scoring.expected === "") return undefined;
  if (members[primary]?.needsExpected) return score === 1 ? undefined : deciding.answerIn?.(scoring);
  const [name = "", comparing] = Object.entries(members).findLast(([, member]) => member.needsExpected) ?? [];
  return scores?.[name] === 1 ? scoring.expected : (comparing?.answerIn?.(scoring) ?? scoring.output);
}

/** A row that failed by the prompt is 0 on every score. */
export function failedAnswer(
  row: Row,
  answer: Answer | undefined,
  failure: { cause: PromptFailure; message: string },
  scorer: ScorerSet,
): RowResult {
  const others = scorer
    .names({ expected: row.expected ?? "", columns: row.columns })
    .filter((name) => name !== scorer.primary);
  // Optimisers show the reason to a model, which has no need of a server's address or words.
  const reason = failure.cause === "invalid-output" ? failure.message : problemOf(failure.cause);
  const scores = others.length > 0 && { scores: Object.fromEntries(others.map((name) => [name, 0])) };
  return { ...unscored(row, answer), score: 0, reason, failure, ...scores };
}

async function isUnwinnable({ deciding }: ScorerSet, scoring: ScorerInput): Promise<boolean> {
  const ideal = scoring.expected === "" ? undefined : deciding.ideal?.(scoring.expected);
  if (!ideal) return false;
  // The slack is for rounding in a blend of scores.
  return (await deciding({ ...scoring, toolCalls: undefined, ...ideal })).score < 1 - 1e-9;
}
