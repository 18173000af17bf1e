import {
  createRenderer,
  explainVariants,
  type Message,
  type PromptStrategy,
  type Variables,
  type VariantChoice,
  variablesOf,
} from "@x/core";
import { checkInput, dotpromptEngine } from "@x/versioning";
import type { Context } from "./context.js";
import { heldIn, missingExamples } from "./feedback/held-examples.js";
import { loadPrompt, type PromptSource } from "./sources.js";

export interface Explanation extends VariantChoice {
  readonly model: string;
  /** With a `strategy`, these are what it starts from and adds to. */
  readonly messages: readonly Message[];
  readonly strategy?: PromptStrategy;
  /** What the messages lack: examples that are gone, and values that the prompt has no variable for. */
  readonly warnings: readonly string[];
}

export async function explain(context: Context, source: PromptSource, variables: Variables): Promise<Explanation> {
  const model = await context.modelId();
  const { prompt, stored } = await loadPrompt(context, source, async () => model);
  await checkInput(prompt, variables);
  const { retrievers } = context;
  const render = await createRenderer({ ...prompt, strategy: undefined }, { retrievers, dotprompt: dotpromptEngine });
  const { messages } = await render(variables);
  const { missing } = heldIn(prompt);
  const unused = Object.keys(variables).filter((name) => !variablesOf(stored).includes(name));
  const warnings = [
    ...(missing > 0 ? [missingExamples(missing)] : []),
    ...(unused.length > 0 ? [`The prompt has no variable "${unused.join('", "')}".`] : []),
  ];
  return { model, messages, strategy: prompt.strategy, warnings, ...explainVariants(stored, model, variables) };
}
