import { type CallOptions, type Model, type ModelRequest, type PromptStrategy, WhetstoneError } from "@x/core";
import type { Task, TaskInput } from "@x/evaluator";
import { mostCalls, runStrategy, type StrategyResult } from "@x/strategies";

/** The one way in which a stored strategy is run. `request` is what its prompt renders to without it. */
export function answerBy(
  { name, ...options }: PromptStrategy,
  { messages, settings }: ModelRequest,
  { model, signal }: { model: Model } & CallOptions,
): Promise<StrategyResult> {
  const question = messages.at(-1);
  if (question?.role !== "user") {
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" needs a prompt that ends in a user message.`);
  }
  const start = messages.findIndex(({ role }) => role !== "system");
  return runStrategy({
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
}

/** A reply that was cut off or names no answer is scored as it is: as an error it would drop out and flatter the strategy. */
export function strategyTask(strategy: PromptStrategy): Task {
  const task = async (input: TaskInput) => (await answerBy(strategy, await input.render(), input)).answer;
  return Object.assign(task, { calls: mostCalls({ ...strategy, strategy: strategy.name }) });
}
