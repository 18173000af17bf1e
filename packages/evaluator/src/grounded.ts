import { type ModelRequest, type Prompt, WhetstoneError } from "@x/core";
import { badCitationText, groundingOf, sourcesOf } from "@x/runner";
import type { Answer } from "./task/run-task.js";

/** Where the prompt has a `context`: the answer with the passages that it was shown, and failed if it cites others. */
export function withGrounding(prompt: Prompt, request: ModelRequest, answer: Answer): Answer {
  const shown = sourcesOf(request);
  if (!shown) return answer;
  const { sources, badCitations } = groundingOf(prompt, shown, answer.output);
  const bad = badCitations.length > 0 ? badCitationText(badCitations) : undefined;
  return {
    ...answer,
    cites: prompt.context?.citations,
    context: sources.map(({ text }) => text),
    failure:
      answer.failure ??
      (bad === undefined ? undefined : new WhetstoneError("INVALID_OUTPUT", bad, { promptFailure: "invalid-output" })),
  };
}
