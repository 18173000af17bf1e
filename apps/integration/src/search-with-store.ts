import { isWhetstoneError } from "@x/core";
import type { CallSettings, ModelCatalog, ModelSource } from "@x/models";
import { manageModel } from "@x/models";
import { outputOf } from "@x/runner";
import { type Host, type SearchOptions, type SearchRun, type Strategy, search } from "@x/search";
import type { Serving } from "@x/serving";

export interface StoredSearchOptions extends Omit<SearchOptions, "model" | "host"> {
  /** Default: the facade's model. */
  readonly model?: ModelSource;
  /** Whose executions these are, so that they can be found and erased. */
  readonly user?: string;
}

interface SearchContext {
  readonly models: Pick<ModelCatalog, "model">;
  readonly calls: CallSettings;
  readonly serving: Pick<Serving, "resolve" | "record" | "flush">;
}

/** A search is live traffic: it gets the versions that `execute` would, with the same screening and no answer cache. */
export function searchWithStore<T>(
  { models, calls, serving }: SearchContext,
  strategy: () => Strategy<T>,
  { model, user, ...options }: StoredSearchOptions = {},
): SearchRun<T> {
  const { concurrency, retries, timeoutMs, clock, onCall } = calls;
  const host: Host = {
    manage: (source, budget) =>
      manageModel(source, {
        budget,
        retries,
        timeoutMs,
        clock,
        onCall: (call) => onCall?.({ model: source.id, ...call }),
      }),
    async prompt(ref, modelId) {
      const resolved = await serving.resolve(ref, { user, model: modelId });
      return {
        render: resolved.render,
        faultOf: (response) =>
          outputOf(resolved.prompt, response).then(
            () => undefined,
            (error) => (isWhetstoneError(error, "INVALID_OUTPUT") ? error : Promise.reject(error)),
          ),
        async record({ response, ...use }) {
          const { text: output, toolCalls, finishReason, usage, latencyMs, cost } = response ?? {};
          const id = await serving.record(resolved, {
            ...use,
            output,
            toolCalls,
            finishReason,
            usage,
            latencyMs,
            cost,
          });
          // A failure leaves the record queued, and the health report tells of it.
          await serving.flush(id).catch(() => {});
          return id;
        },
      };
    },
  };
  return search(strategy, { concurrency, ...options, model: () => models.model(model), host });
}
