import {
  asText,
  createRenderer,
  definePrompt,
  failureIn,
  type Message,
  type ModelRequest,
  type ModelResponse,
  messageOf,
  type PromptInput,
  type Renderer,
  type Variables,
} from "@x/core";
import { type AnswerFormat, isRejection, type Reader, type Rejection, readerOf } from "./answer.js";
import { policyFor } from "./source.js";
import type { Asking, PromptingPolicy, Query, QueryExample, Scope, Space, StoredPrompt } from "./types.js";

export interface QueryOptions<T> {
  /** A template, a whole prompt, or a stored `name`, `name@label` or `name@id`. */
  readonly prompt: PromptInput | { readonly stored: string };
  readonly variables?: Variables;
  /** A zod schema, or a function of the text. Default: the text as it is. */
  readonly answer?: AnswerFormat<T>;
  /** For `policies` and the trace. Default: the stored prompt's name, else `query`. */
  readonly name?: string;
  /** Default: the run's. */
  readonly prompting?: PromptingPolicy;
}

/** A response, with what was read from it unless it calls tools. */
export interface Reply<T> {
  readonly response: Pick<ModelResponse, "text" | "toolCalls">;
  readonly parsed?: T | Rejection;
}

/** Makes a query one turn of a conversation, whose candidates are `Reply`s, unreadable ones too. */
export interface Turn {
  readonly history: readonly Message[];
  readonly tools: () => NonNullable<ModelRequest["tools"]>;
}

/** A model's answers, as candidates to branch over. One that cannot be read is no candidate. */
export function query<T = string>(options: QueryOptions<T>): Space<T> {
  return querySpace(options) as Space<T>;
}

export function querySpace<T>(options: QueryOptions<T>, turn?: Turn): Space<unknown> {
  const { prompt, variables = {} } = options;
  const stored = typeof prompt === "object" && prompt !== null && "stored" in prompt ? prompt.stored : undefined;
  const name = options.name ?? stored?.split("@")[0] ?? "query";

  async function ask(scope: Scope, asking: Asking, reader: Reader<T>): ReturnType<Query["ask"]> {
    const { runtime, signal } = scope;
    const model = asking.model ?? (await runtime.caller.model());
    if (!asking.model) runtime.recorder?.model(model);
    const source: Pick<StoredPrompt, "render"> & Partial<StoredPrompt> =
      stored === undefined
        ? { render: await createRenderer(definePrompt(prompt as PromptInput), { model: model.id, signal }) }
        : await runtime.caller.prompt(stored, model.id);
    const record = async (outcome: { response?: ModelResponse; error?: string }) =>
      runtime.replaying ? undefined : source.record?.({ input: variables, model: model.id, ...outcome });

    const base = await source.render(variables, { signal });
    const { examples = [] } = asking;
    const shown = typeof examples === "function" ? await examples({ name, variables }) : examples;
    const start = base.messages.findIndex(({ role }) => role !== "system");
    const tools = turn?.tools() ?? [];
    const request = {
      messages: [
        ...base.messages.toSpliced(start < 0 ? Infinity : start, 0, ...(await turnsOf(shown, source.render, signal))),
        ...(turn?.history ?? []),
      ],
      settings: asking.settings ? { ...base.settings, ...asking.settings } : base.settings,
      tools: tools.length > 0 ? tools : base.tools,
      outputSchema: base.outputSchema ?? reader.outputSchema,
    };

    const response = await runtime.caller.call(scope, name, model, request).catch(async (error) => {
      if (!signal.aborted) await record({ error: messageOf(error) });
      throw error;
    });
    if (!response) return "refused";
    const failure = failureIn(response) ?? (await source.faultOf?.(response));
    if (failure) {
      runtime.limitsHit.add(`reply ${failure.promptFailure}`);
      await record({ response, error: failure.problem });
      return "unreadable";
    }
    const { text, toolCalls } = response;
    const parsed = turn && toolCalls?.length ? undefined : await reader.read(text);
    const error = isRejection(parsed) ? parsed.feedback : undefined;
    const steps = {
      tool: name,
      arguments: variables,
      result: text,
      error,
      execution: await record({ response, error }),
    };
    if (turn) return { value: { response: { text, toolCalls }, parsed } satisfies Reply<T>, steps };
    return error === undefined ? { value: parsed, steps } : "unreadable";
  }

  return {
    kind: "space",
    name,
    inputs: { variables, prompt },
    open(scope) {
      const reader = readerOf(options.answer);
      const policy = policyFor(scope, "prompting", name, options.prompting ?? scope.prompting);
      return policy.open(scope, { name, variables, ask: (inner, asking) => ask(inner, asking, reader) });
    },
  };
}

async function turnsOf(examples: readonly QueryExample[], render: Renderer, signal: AbortSignal): Promise<Message[]> {
  const turns: Message[] = [];
  for (const { input, output } of examples) {
    const { messages } = await render(input, { signal });
    turns.push(...messages.slice(-1), { role: "assistant", content: asText(output) });
  }
  return turns;
}
