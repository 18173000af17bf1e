import { type PromptFailure, WhetstoneError } from "./error.js";
import type { ModelResponse } from "./ports/model.js";

type Reply = Pick<ModelResponse, "text" | "toolCalls" | "finishReason">;

/**
 * Why a reply that arrived is no answer: it was filtered, refused, or cut off before the answer began.
 * A reply that was cut off later is an answer, since a limit of a few tokens is a usual way to get a short one.
 */
export function failureIn({ text, toolCalls, finishReason }: Reply): WhetstoneError | undefined {
  const failure = (promptFailure: PromptFailure, problem: string, hint: string) =>
    new WhetstoneError("MODEL_FAILED", problem, { promptFailure, hint });
  if (finishReason === "content-filter") {
    return failure("filtered", "The provider's filter stopped the answer.", "Reword the prompt, or adjust the filter.");
  }
  if (finishReason === "refusal") {
    return failure("refused", "The model refused to answer.", "Say in the prompt what the request is for.");
  }
  if (finishReason === "length" && text.trim() === "" && !toolCalls?.length) {
    const hint =
      'Thinking counts against the limit too: raise the prompt\'s "maxTokens", or lower its "reasoningEffort".';
    return failure("cut-off", "The reply reached its limit of tokens before the answer began.", hint);
  }
  return undefined;
}
