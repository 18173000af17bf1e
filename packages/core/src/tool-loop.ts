import type { Message, ModelResponse, ToolCall } from "./ports/model.js";
import { asText } from "./prompt/template.js";

type Reply = Pick<ModelResponse, "text" | "toolCalls">;

/** What came of a call: its `result`, or an `error` that the model is told of. */
export interface ToolOutcome {
  readonly result?: unknown;
  readonly error?: string;
}

/** One reply that called tools, with what came of each call. */
export interface ToolRound {
  readonly text: string;
  readonly calls: readonly (ToolCall & ToolOutcome)[];
}

/** How to ask the model and how to run a tool. Each gives a generator that yields whatever its driver waits for. */
export interface ToolLoop<Wait, Last extends Reply> {
  /** The most replies whose calls are run. */
  readonly mostRounds: number;
  ask(rounds: readonly ToolRound[]): Generator<Wait, Last>;
  call(call: ToolCall, reply: Last): Generator<Wait, ToolOutcome>;
}

/**
 * Asks, and runs the tools that the reply calls, until a reply calls none. If the returned reply still calls tools, the
 * rounds ran out. It is a generator so that a search can go back to any turn; `runToolLoop` drives it with promises.
 */
export function* toolLoop<Wait, Last extends Reply>({
  mostRounds,
  ask,
  call,
}: ToolLoop<Wait, Last>): Generator<Wait, { reply: Last; rounds: ToolRound[] }> {
  const rounds: ToolRound[] = [];
  for (;;) {
    const reply = yield* ask(rounds);
    if (!reply.toolCalls?.length || rounds.length >= mostRounds) return { reply, rounds };
    const calls: (ToolCall & ToolOutcome)[] = [];
    for (const each of reply.toolCalls) calls.push({ ...each, ...(yield* call(each, reply)) });
    rounds.push({ text: reply.text, calls });
  }
}

export async function runToolLoop<Last extends Reply>(steps: {
  readonly mostRounds: number;
  ask(rounds: readonly ToolRound[]): Promise<Last>;
  call(call: ToolCall): Promise<ToolOutcome>;
}): Promise<{ reply: Last; rounds: ToolRound[] }> {
  function* awaited<T>(work: Promise<T>): Generator<Promise<unknown>, T> {
    return (yield work) as T;
  }
  const loop = toolLoop({
    mostRounds: steps.mostRounds,
    ask: (rounds) => awaited(steps.ask(rounds)),
    call: (call) => awaited(steps.call(call)),
  });
  let step = loop.next();
  while (!step.done) step = loop.next(await step.value);
  return step.value;
}

/** The rounds as a model with tool calling expects them in a conversation. */
export function messagesOfRounds(rounds: readonly ToolRound[]): Message[] {
  return rounds.flatMap(({ text, calls }): Message[] => [
    { role: "assistant", content: text, toolCalls: calls.map(({ result, error, ...call }) => call) },
    ...calls.map(({ id, result, error }): Message => {
      return {
        role: "tool",
        toolCallId: id,
        content: error === undefined ? asText(result ?? null) : `Error: ${error}`,
      };
    }),
  ]);
}
