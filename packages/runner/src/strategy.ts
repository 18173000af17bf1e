import type { ModelResponse, Prompt } from "@x/core";
import { type CallOptions, type Model, type ModelRequest, type PromptStrategy, WhetstoneError } from "@x/core";
import { mostCalls, runStrategy } from "@x/strategies";
import { totalSpending } from "./spending.js";

/**
 * The calls of a strategy as one response, whose text is the final answer.
 * @param request What the prompt renders to without its strategy.
 */
export async function respondBy(
  { name, ...options }: PromptStrategy,
  { messages, settings }: ModelRequest,
  { model, signal }: { model: Model } & CallOptions,
): Promise<ModelResponse> {
  const question = messages.at(-1);
  if (question?.role !== "user") {
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" needs a prompt that ends in a user message.`);
  }
  const start = messages.findIndex(({ role }) => role !== "system");
  const { answer, calls } = await runStrategy({
    ...options,
    strategy: name,
    instructions: messages
      .slice(0, start)
      .map(({ content }) => content)
      .join("\n\n"),
    history: messages.slice(start, -1),
    question: question.content,
    settings,
    model,
    signal,
  });
  const responses = calls.map(({ response }) => response);
  return { text: answer, finishReason: responses.at(-1)?.finishReason, ...totalSpending(responses) };
}

/** The most model calls that one run of a prompt takes. */
export function callsToRun({ strategy, tools }: Pick<Prompt, "strategy" | "tools">, maxSteps = 0): number {
  return strategy ? mostCalls({ ...strategy, strategy: strategy.name }) : 1 + (tools ? maxSteps : 0);
}
