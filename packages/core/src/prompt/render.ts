import { WhetstoneError } from "../error.js";
import type { CallOptions, Message, ModelRequest } from "../ports/model.js";
import type { RetrieverLookup } from "../ports/retrieval.js";
import { holdsMessages, readConversation } from "./conversation.js";
import type { DotpromptEngine } from "./dotprompt.js";
import { inputVariables, layoutOf, optionalVariables, type Turn } from "./layout.js";
import type { Example, Prompt } from "./prompt.js";
import { asText, lookUp, requireVariables, type Variables } from "./template.js";
import { forModel } from "./variants/for-model.js";
import { inputMeets } from "./variants/match.js";

/** The messages of a prompt. One that chooses its examples per input, or is of the syntax `dotprompt`, needs `createRenderer`. */
export function render(given: Prompt, variables: Variables = {}): Message[] {
  const prompt = forModel(given, undefined);
  requireOneCall(prompt);
  if (prompt.dotprompt) throw needsEngine();
  requireExamples(prompt);
  if (prompt.examples?.nearest) throw needsRetriever(prompt.examples.nearest.retriever);
  return assemble(prompt, variables, prompt.examples?.pool ?? []);
}

/** Turns variables into the whole request that a prompt makes of a model. */
export type Renderer = (variables: Variables, options?: CallOptions) => Promise<ModelRequest>;

export interface RendererOptions extends CallOptions {
  readonly retrievers?: RetrieverLookup;
  readonly dotprompt?: DotpromptEngine;
  /** The id of the model that the requests are for. A prompt with variants by model needs it. */
  readonly model?: string;
}

/** Prepares any prompt for many inputs: its example pool is indexed once. */
export async function createRenderer(
  given: Prompt,
  { retrievers, dotprompt, model, signal }: RendererOptions = {},
): Promise<Renderer> {
  const prompt = forModel(given, model);
  requireOneCall(prompt);
  requireExamples(prompt);
  const { examples, settings, tools, outputSchema } = prompt;
  const request = (messages: Message[]): ModelRequest => ({ messages, settings, tools, outputSchema });
  const build: Assembler = prompt.dotprompt ? await dotpromptAssembler(prompt, dotprompt) : assemble.bind(null, prompt);
  if (!examples?.nearest) return async (variables) => request(build(variables, examples?.pool ?? []));
  if (!retrievers) throw needsRetriever(examples.nearest.retriever);

  const { pool, nearest: choice } = examples;
  const names = inputVariables(prompt);
  const retriever = await retrievers(choice.retriever);
  const nearest = await retriever.index(
    pool.map((example) => textOfInput(example.input, names)),
    { signal },
  );
  return async (variables, options) => {
    requireVariables(requiredBy(prompt), variables);
    const positions = await nearest(textOfInput(variables, names), choice.count, options);
    const chosen = positions.flatMap((position) => pool[position] ?? []).reverse();
    return request(build(variables, chosen));
  };
}

/** What a retriever sees of an input: the values of `names`, one a line. */
export function textOfInput(input: Variables, names: readonly string[]): string {
  return names.map((name) => (lookUp(input, name) === undefined ? "" : asText(lookUp(input, name), name))).join("\n");
}

function assemble(prompt: Prompt, variables: Variables, examples: readonly Example[]): Message[] {
  const { turns, input, examplesAt, addOns, optional, variables: names } = layoutOf(prompt);
  requireVariables(optional.length > 0 ? requiredBy(prompt) : names, variables);
  const added = (role: "system" | "user") =>
    addOns
      .filter((addOn) => (addOn.role ?? "user") === role && inputMeets(addOn, variables))
      .map(({ template }) => template.render(variables));
  requirePlaceForHistory(prompt, variables);
  const messages: Message[] = [];
  turns.forEach((turn, at) => {
    if (at === examplesAt && input) {
      for (const example of examples) {
        messages.push(message(input, example.input), { role: "assistant", content: example.output });
      }
    }
    if ("slot" in turn) messages.push(...readConversation(lookUp(variables, turn.slot), turn.slot));
    else messages.push(message(turn, variables));
    if (turn === input && addOns.length > 0) extend(messages, messages.length - 1, "user", added("user"));
  });
  if (addOns.length === 0) return messages;
  if (!input) extend(messages, messages.length, "user", added("user"));
  extend(messages, 0, "system", added("system"));
  return messages;
}

/** Adds paragraphs to the message at `at` if it has this role, and otherwise puts them there as a message. */
function extend(messages: Message[], at: number, role: "system" | "user", paragraphs: readonly string[]): void {
  if (paragraphs.length === 0) return;
  const own = messages[at]?.role === role ? [messages[at].content] : [];
  messages.splice(at, own.length, { role, content: [...own, ...paragraphs].join("\n\n") });
}

type Assembler = (variables: Variables, examples: readonly Example[]) => Message[];

async function dotpromptAssembler(prompt: Prompt, engine?: DotpromptEngine): Promise<Assembler> {
  if (!engine) throw needsEngine();
  const run = await engine(prompt);
  const required = requiredBy(prompt);
  const added = layoutOf(prompt).turns.filter((turn) => "role" in turn);
  const isAsking = (turn: object): turn is Message => "role" in turn && turn.role === "user";
  return (variables, examples) => {
    requireVariables(required, variables);
    const turns = run(variables);
    const input = turns.findLast(isAsking);
    requirePlaceForHistory(prompt, variables);
    const examplesAt = turns.findIndex((turn) => turn === input || "slot" in turn);
    const shown = examples.flatMap((example): Message[] => {
      const asked = run(example.input).findLast(isAsking);
      if (asked && input) return [asked, { role: "assistant", content: example.output }];
      throw new WhetstoneError("INVALID_PROMPT", "Examples need a user message, and the template made none.");
    });
    const messages = turns.flatMap((turn, at) => [
      ...(at === examplesAt ? shown : []),
      ...("slot" in turn ? readConversation(lookUp(variables, turn.slot) ?? [], turn.slot) : [turn]),
    ]);
    const system = added.map((turn) => message(turn, variables).content).filter((text) => text.trim() !== "");
    if (system.length === 0) return messages;
    // Many servers take only one system message.
    const own = messages[0]?.role === "system" ? messages.splice(0, 1).map(({ content }) => content.trimEnd()) : [];
    return [{ role: "system", content: [...own, ...system].join("\n\n") }, ...messages];
  };
}

/** Dotprompt adds a conversation wherever one is given. Here it would be dropped, and the model would answer without it. */
function requirePlaceForHistory(prompt: Prompt, { history }: Variables): void {
  if (history === undefined || layoutOf(prompt).variables.includes("history") || !holdsMessages(history)) return;
  throw new WhetstoneError("INVALID_PROMPT", 'The prompt has no place for the "history" given.', {
    hint: "Add a slot of that name, or {{history}} in a .prompt file.",
  });
}

function requiredBy(prompt: Prompt): readonly string[] {
  const optional = optionalVariables(prompt);
  return layoutOf(prompt).variables.filter((name) => !optional.includes(name));
}

function needsEngine(): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", 'This prompt has the syntax "dotprompt", which needs an engine.', {
    hint: "Render it with createRenderer(prompt, { dotprompt: dotpromptEngine }); @x/versioning has the engine.",
  });
}

function message({ role, templates }: Turn, variables: Variables): Message {
  return { role, content: templates.map((template) => template.render(variables)).join("\n\n") };
}

function requireOneCall({ strategy }: Prompt): void {
  if (!strategy) return;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `This prompt is run by the strategy "${strategy.name}", not by one request.`,
    {
      hint: "Run it with whetstone.evaluate, or see the messages that the strategy starts from with whetstone.explain.",
    },
  );
}

function requireExamples({ examples }: Prompt): void {
  if (!examples?.references) return;
  throw new WhetstoneError("INVALID_ARGUMENT", "This prompt holds examples by reference.", {
    hint: "Render it with whetstone.render, or pass it through resolveExamples of @x/feedback first.",
  });
}

function needsRetriever(id: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `This prompt chooses its examples with the retriever "${id}".`, {
    hint: "Render it with createRenderer(prompt, { retrievers }).",
  });
}
