import type { RunAnswer } from "@x/core";
import { WhetstoneError } from "@x/core";
import type { Answer, Row, TraceStep } from "@x/evaluator";
import { callsIn, inputKeyOf } from "@x/evaluator";
import type { StoredAnswers } from "./stored-answers.js";

/** The stored answers for each of `rows` that has some. A row keeps its group unless it has one of its own. */
export function answersFor(
  rows: readonly Row[],
  asStored: readonly Row[],
  stored: StoredAnswers,
): Map<Row, readonly RunAnswer[]> {
  const waiting = new Map<string, number[]>();
  for (const [at, key] of asStored.map(inputKeyOf).entries()) if (!waiting.get(key)?.push(at)) waiting.set(key, [at]);
  return new Map(
    rows.flatMap((row) => {
      const found = stored.rows[waiting.get(inputKeyOf(row))?.shift() ?? -1];
      return found ? [[{ ...row, group: row.group ?? found.group }, found.answers] as const] : [];
    }),
  );
}

export function replayed({
  output,
  failure,
  reason = "",
  error = "",
  trace,
  context,
  usage,
  cost,
  latencyMs,
}: RunAnswer): Answer {
  // A row whose scorer failed has its output, and can be scored now.
  if (output === undefined && !failure) throw new WhetstoneError("MODEL_FAILED", error);
  return {
    ...{ output: output ?? "", toolCalls: callsIn(trace as TraceStep[] | undefined), context, usage, cost, latencyMs },
    failure: failure && new WhetstoneError("MODEL_FAILED", reason, { promptFailure: failure }),
  };
}
