import { WhetstoneError } from "../error.js";
import type { CallOptions, Message, ModelRequest } from "../ports/model.js";
import type { RetrieverLookup } from "../ports/retrieval.js";
import { assemble, dotpromptAssembler } from "./assemble.js";
import type { DotpromptEngine } from "./dotprompt.js";
import { inputVariables, layoutOf } from "./layout.js";
import type { Prompt } from "./prompt.js";
import { shortlisted } from "./shortlist.js";
import { asText, lookUp, requireVariables, type Variables } from "./template.js";
import { forModel } from "./variants/for-model.js";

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
  if (prompt.dotprompt && !dotprompt) throw needsEngine();
  const build =
    prompt.dotprompt && dotprompt ? await dotpromptAssembler(prompt, dotprompt) : assemble.bind(null, prompt);
  if (!examples?.nearest) return async (variables) => request(build(variables, examples?.pool ?? []));
  if (!retrievers) throw needsRetriever(examples.nearest.retriever);

  const { pool, nearest: choice } = examples;
  const names = inputVariables(prompt);
  const retriever = await retrievers(choice.retriever);
  const texts = pool.map((example) => textOfInput(example.input, names));
  const nearest = choice.count > 0 ? await retriever.index(texts, { signal }) : undefined;
  const { shortlist } = choice;
  const classify =
    shortlist &&
    (await retriever.classifier?.(
      texts,
      pool.map(({ output }) => output),
      { signal },
    ));
  if (shortlist && !classify)
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `The retriever "${retriever.id}" has no classifier, so it can make no shortlist.`,
    );
  return async (variables, options) => {
    requireVariables(layoutOf(prompt).required, variables);
    const query = textOfInput(variables, names);
    const positions = (await nearest?.(query, choice.count, options)) ?? [];
    const chosen = positions.flatMap((position) => pool[position] ?? []).reverse();
    const whole = request(build(variables, chosen));
    return classify
      ? { ...whole, settings: shortlisted(settings ?? {}, await classify(query, options), choice) }
      : whole;
  };
}

/** What a retriever sees of an input: the values of `names`, one a line. */
export function textOfInput(input: Variables, names: readonly string[]): string {
  return names.map((name) => (lookUp(input, name) === undefined ? "" : asText(lookUp(input, name), name))).join("\n");
}

function needsEngine(): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", 'This prompt has the syntax "dotprompt", which needs an engine.', {
    hint: "Render it with createRenderer(prompt, { dotprompt: dotpromptEngine }); @x/versioning has the engine.",
  });
}

function requireOneCall({ strategy, context, roles }: Prompt): void {
  if (!strategy && (context || roles)) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `This prompt has ${context ? "a context" : "roles"}, which a runner puts in.`,
      {
        hint: "Render it with whetstone.render, or with createRunner of @x/runner.",
      },
    );
  }
  if (!strategy) return;
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `This prompt is run by the strategy "${strategy.name}", not by one request.`,
    {
      hint: "Run it with whetstone.execute or whetstone.evaluate, or see the messages that the strategy starts from with whetstone.explain.",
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
