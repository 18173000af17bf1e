import {
  createRenderer,
  explainVariants,
  type Message,
  type PromptStrategy,
  refuseSystemTurns,
  type Variables,
  type VariantChoice,
  variablesOf,
} from "@x/core";
import type { ModelCatalog } from "@x/models";
import { createRunner } from "@x/runner";
import { checkInput, dotpromptEngine, slipWarnings } from "@x/versioning";
import { heldIn, missingExamples } from "./feedback/held-examples.js";
import type { SourceContext } from "./sources.js";
import { loadPrompt, type PromptSource } from "./sources.js";

export type RenderContext = SourceContext & { readonly models: ModelCatalog };

export interface Explanation extends VariantChoice {
  readonly model: string;
  /** With a `strategy`, these are what it starts from and adds to. */
  readonly messages: readonly Message[];
  readonly strategy?: PromptStrategy;
  /** What the messages lack: examples that are gone, and values that the prompt has no variable for. */
  readonly warnings: readonly string[];
}

export async function explain(
  context: RenderContext,
  source: PromptSource,
  variables: Variables,
): Promise<Explanation> {
  const model = await context.models.modelId();
  const { prompt, stored } = await loadPrompt(context, source, async () => model);
  await checkInput(prompt, variables);
  const { retrievers } = context.models;
  const { render } = createRunner(prompt, model, { retrievers, dotprompt: dotpromptEngine });
  const { messages } = await render(variables);
  const { missing } = heldIn(prompt);
  const unused = Object.keys(variables).filter((name) => !variablesOf(stored).includes(name));
  const warnings = [
    ...slipWarnings(prompt),
    ...(missing > 0 ? [missingExamples(missing)] : []),
    ...(unused.length > 0 ? [`The prompt has no variable "${unused.join('", "')}".`] : []),
  ];
  return { model, messages, strategy: prompt.strategy, warnings, ...explainVariants(stored, model, variables) };
}

/** @param trusted The variables that may hold system messages. */
export async function renderPrompt(
  context: RenderContext,
  source: PromptSource,
  variables: Variables,
  trusted: readonly string[],
) {
  const { modelId, retrievers } = context.models;
  const { prompt } = await loadPrompt(context, source, modelId);
  refuseSystemTurns(prompt, variables, trusted);
  await checkInput(prompt, variables);
  const options = { retrievers, dotprompt: dotpromptEngine };
  // A strategy makes several requests, which `createRenderer` refuses and a runner does not.
  const render = prompt.strategy ? await createRenderer(prompt) : createRunner(prompt, "", options).render;
  return (await render(variables)).messages;
}
