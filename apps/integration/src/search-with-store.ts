import { createRenderer } from "@x/core";
import { manageModel } from "@x/models";
import { type Host, type SearchOptions, type SearchRun, type Strategy, search } from "@x/search";
import { checkInput, dotpromptEngine } from "@x/versioning";
import type { Context, ModelSource } from "./context.js";
import { feed } from "./feed-metrics.js";
import { loadPrompt } from "./sources.js";

export interface StoredSearchOptions extends Omit<SearchOptions, "model" | "host"> {
  /** Default: the facade's model. */
  readonly model?: ModelSource;
  /** Whose executions these are, so that they can be found and erased. */
  readonly user?: string;
}

/** A search is live traffic, so it bypasses the answer cache. */
export function searchWithStore<T>(
  context: Context,
  strategy: () => Strategy<T>,
  { model, user, ...options }: StoredSearchOptions = {},
): SearchRun<T> {
  const { concurrency, retries, timeoutMs, clock, metrics } = context.options;
  const host: Host = {
    manage: (source, budget) =>
      manageModel(source, {
        budget,
        retries,
        timeoutMs,
        clock,
        onCall: (call) => feed(metrics, (to) => to.recordModelCall({ model: source.id, ...call })),
      }),
    async prompt(ref, modelId) {
      const { name, id: version } = await context.registry.get(ref);
      const { prompt } = await loadPrompt(context, `${name}@${version}`, async () => modelId);
      const renderer = await createRenderer(prompt, { retrievers: context.retrievers, dotprompt: dotpromptEngine });
      return {
        async render(variables, call) {
          await checkInput(prompt, variables);
          return renderer(variables, call);
        },
        async record({ response, ...use }) {
          const { text: output, usage, latencyMs, cost } = response ?? {};
          const execution = { ...use, ...usage, name, version, user, output, latencyMs, cost };
          return (await context.records.addExecution(execution)).id;
        },
      };
    },
  };
  return search(strategy, { concurrency, ...options, model: () => context.model(model), host });
}
