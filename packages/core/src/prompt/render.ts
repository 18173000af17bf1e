import { WhetstoneError } from "../error.js";
import type { CallOptions, Message, ModelRequest } from "../ports/model.js";
import type { RetrieverLookup } from "../ports/retrieval.js";
import { readConversation } from "./conversation.js";
import { inputVariables, layoutOf, type Turn } from "./layout.js";
import type { Example, Prompt } from "./prompt.js";
import { asText, lookUp, requireVariables, type Variables } from "./template.js";

/** The messages of a prompt. One that chooses its examples per input needs `createRenderer`. */
export function render(prompt: Prompt, variables: Variables = {}): Message[] {
  if (prompt.examples?.nearest) throw needsRetriever(prompt.examples.nearest.retriever);
  return assemble(prompt, variables, prompt.examples?.pool ?? []);
}

/** Turns variables into the whole request that a prompt makes of a model. */
export type Renderer = (variables: Variables, options?: CallOptions) => Promise<ModelRequest>;

export interface RendererOptions extends CallOptions {
  readonly retrievers?: RetrieverLookup;
}

/** Prepares any prompt for many inputs: its example pool is indexed once. */
export async function createRenderer(prompt: Prompt, { retrievers, signal }: RendererOptions = {}): Promise<Renderer> {
  const { examples, settings, tools, outputSchema } = prompt;
  const request = (messages: Message[]): ModelRequest => ({ messages, settings, tools, outputSchema });
  if (!examples?.nearest) return async (variables) => request(render(prompt, variables));
  if (!retrievers) throw needsRetriever(examples.nearest.retriever);

  const { pool, nearest: choice } = examples;
  const names = inputVariables(prompt);
  const retriever = await retrievers(choice.retriever);
  const nearest = await retriever.index(
    pool.map((example) => textOfInput(example.input, names)),
    { signal },
  );
  return async (variables, options) => {
    requireVariables(layoutOf(prompt).variables, variables);
    const positions = await nearest(textOfInput(variables, names), choice.count, options);
    const chosen = positions.flatMap((position) => pool[position] ?? []).reverse();
    return request(assemble(prompt, variables, chosen));
  };
}

/** What a retriever sees of an input: the values of `names`, one a line. */
export function textOfInput(input: Variables, names: readonly string[]): string {
  return names.map((name) => asText(lookUp(input, name), name)).join("\n");
}

function assemble(prompt: Prompt, variables: Variables, examples: readonly Example[]): Message[] {
  const { turns, input, examplesAt, variables: names } = layoutOf(prompt);
  requireVariables(names, variables);
  const messages: Message[] = [];
  turns.forEach((turn, at) => {
    if (at === examplesAt && input) {
      for (const example of examples) {
        messages.push(message(input, example.input), { role: "assistant", content: example.output });
      }
    }
    if ("slot" in turn) messages.push(...readConversation(lookUp(variables, turn.slot), turn.slot));
    else messages.push(message(turn, variables));
  });
  return messages;
}

function message({ role, templates }: Turn, variables: Variables): Message {
  return { role, content: templates.map((template) => template.render(variables)).join("\n\n") };
}

function needsRetriever(id: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `This prompt chooses its examples with the retriever "${id}".`, {
    hint: "Render it with createRenderer(prompt, { retrievers }).",
  });
}
