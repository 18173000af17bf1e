import {
  createRenderer,
  explainVariants,
  type Message,
  type PromptStrategy,
  type Variables,
  type VariantChoice,
} from "@x/core";
import { checkInput, dotpromptEngine } from "@x/versioning";
import type { Context } from "./context.js";
import { loadPrompt, type PromptSource } from "./sources.js";

export interface Explanation extends VariantChoice {
  readonly model: string;
  /** With a `strategy`, these are what it starts from and adds to. */
  readonly messages: readonly Message[];
  readonly strategy?: PromptStrategy;
}

export async function explain(context: Context, source: PromptSource, variables: Variables): Promise<Explanation> {
  const model = await context.modelId();
  const { prompt, stored } = await loadPrompt(context, source, async () => model);
  await checkInput(prompt, variables);
  const { retrievers } = context;
  const render = await createRenderer({ ...prompt, strategy: undefined }, { retrievers, dotprompt: dotpromptEngine });
  const { messages } = await render(variables);
  return { model, messages, strategy: prompt.strategy, ...explainVariants(stored, model, variables) };
}
