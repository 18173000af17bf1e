import type { Prompt } from "@x/core";
import { type CallOptions, type Model, type ModelRequest, type PromptStrategy, WhetstoneError } from "@x/core";
import { mostCalls, runStrategy } from "@x/strategies";
import { totalSpending } from "./spending.js";
import { type Response, stepLimitError, type ToolRunner } from "./tools.js";

/**
 * The calls of a strategy as one response, whose text is the final answer.
 * @param request What the prompt renders to without its strategy.
 */
export async function respondBy(
  { name, ...options }: PromptStrategy,
  { messages, settings, tools: declared, outputSchema }: ModelRequest,
  { model, signal, tools }: { model: Model; tools?: ToolRunner } & CallOptions,
): Promise<Response> {
  if (declared && !tools) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" has to run the prompt's tools.`, {
      hint: 'Give execute the option "tools", or the rows a column "tool_results".',
    });
  }
  const runnable = declared?.map((tool) => ({
    ...tool,
    async execute(input: unknown) {
      const { result, error } = (await tools?.run({ id: "", name: tool.name, arguments: input })) ?? {};
      if (error !== undefined) throw new Error(error);
      return result;
    },
  }));
  const question = messages.at(-1);
  if (question?.role !== "user") {
    throw new WhetstoneError("INVALID_ARGUMENT", `The strategy "${name}" needs a prompt that ends in a user message.`);
  }
  const start = messages.findIndex(({ role }) => role !== "system");
  const { answer, reply, finish, calls, toolSteps } = await runStrategy({
    ...options,
    strategy: name,
    tools: runnable,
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
  const rounds = toolSteps?.map(({ tool, ...step }, at) => ({
    text: "",
    calls: [{ ...step, id: `step-${at + 1}`, name: tool }],
  }));
  const last = { text: answer, finishReason: responses.at(-1)?.finishReason };
  if (finish === "step-limit") throw stepLimitError(toolSteps?.length ?? 0);
  if (!outputSchema || finish === "cut-off") return { ...last, rounds, ...totalSpending(responses) };
  // A model that is held to a schema from its first word has no room to reason, so the schema gets a call of its own.
  const closing = [
    { role: "assistant", content: reply.trim() || "…" },
    { role: "user", content: "Give that final answer as JSON, and nothing else." },
  ] as const;
  // The first request has the persona and the guardrails, which hold for these words most of all.
  const formal = await model.generate(
    { messages: [...(calls[0]?.request.messages ?? messages), ...closing], settings, outputSchema },
    { signal },
  );
  return { ...formal, rounds, ...totalSpending([...responses, formal]) };
}

/** The most model calls that one run of a prompt takes. */
export function callsToRun(
  { strategy, tools, outputSchema }: Pick<Prompt, "strategy" | "tools" | "outputSchema">,
  maxSteps = 0,
): number {
  if (!strategy) return 1 + (tools ? maxSteps : 0);
  return mostCalls({ ...strategy, strategy: strategy.name }) + (outputSchema ? 1 : 0);
}
