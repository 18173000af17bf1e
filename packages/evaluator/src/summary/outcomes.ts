import type { FailureCause, Outcomes, PromptFailure } from "@x/core";
import type { RowResult } from "../row-result.js";
import { answersOf } from "../row-result.js";

/** For each cause: what happened to a row, and what to do about it. Neither quotes a row, so both can be stored. */
const causes: Record<FailureCause, { readonly problem: string; readonly hint: string }> = {
  "too-long": {
    problem: "The request did not fit the model's context.",
    hint: "Shorten the prompt or its examples, or give the model a larger context.",
  },
  "cut-off": {
    problem: "The reply was cut off before the answer began.",
    hint: 'Thinking counts against the limit too: raise the prompt\'s "maxTokens", or lower its "reasoningEffort". A "stop" text can end the thinking too.',
  },
  filtered: {
    problem: "The provider's filter stopped the request or the answer.",
    hint: "Reword the prompt, or adjust the filter.",
  },
  refused: { problem: "The model refused to answer.", hint: "Say in the prompt what the request is for." },
  rejected: { problem: "The server would not take the request.", hint: "Mend what the server's message names." },
  "invalid-output": {
    problem: "The answer does not fit the prompt's schema, labels or sources.",
    hint: "Describe the format in the prompt, or use a server that enforces schemas.",
  },
  "step-limit": {
    problem: "The model was still calling tools when its steps ran out.",
    hint: "Say in the prompt when to answer, or raise --max-steps.",
  },
  provider: { problem: "The provider gave no answer.", hint: "Run it again: only these rows are asked again." },
  scorer: { problem: "The scorer or its judge failed.", hint: "Mend the scorer, or use a stronger judge." },
  task: { problem: "The task threw an error.", hint: "Have it return an answer for every reply of the model." },
};

export const problemOf = (cause: PromptFailure) => causes[cause].problem;

export function causeOf({ failure, error }: RowResult): FailureCause | undefined {
  if (!error) return failure?.cause;
  if (error.code === "SCORER_FAILED") return "scorer";
  return error.code.startsWith("MODEL_") ? "provider" : "task";
}

/** Each answer of a repeated row is counted. */
export function outcomesOf(rows: readonly RowResult[]): Outcomes {
  const results = answersOf(rows);
  const counts = new Map<FailureCause, number>();
  let [failedByPrompt, failedByProvider] = [0, 0];
  for (const result of results) {
    const cause = causeOf(result);
    if (!cause) continue;
    counts.set(cause, (counts.get(cause) ?? 0) + 1);
    if (result.error) failedByProvider++;
    else failedByPrompt++;
  }
  return {
    answered: results.length - failedByPrompt - failedByProvider,
    failedByPrompt,
    failedByProvider,
    causes: [...counts].map(([cause, rows]) => ({ cause, rows, ...causes[cause] })).sort((a, b) => b.rows - a.rows),
  };
}
