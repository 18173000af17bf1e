import { type ApiTrial, type CallOptions, isWhetstoneError, type ServedVersion, type Variables } from "@x/core";
import { checkAnswer, requestFor } from "./checks.js";
import type { ServingContext } from "./context.js";
import type { Draft } from "./draft.js";
import { createLiveModels } from "./live-models.js";
import { runnerFor } from "./runners.js";
import { snapshot } from "./snapshot.js";

export interface TrialOptions extends CallOptions {
  /** The id of a model that the host has named. */
  readonly model?: string;
}

/** The steps of `execute` without its record, so that trying a version counts in no performance, health or rollout. */
export function versionTrier(context: ServingContext) {
  const models = createLiveModels(context);
  const { clock } = context;
  return async (
    version: ServedVersion,
    variables: Variables,
    { signal, model: id }: TrialOptions = {},
  ): Promise<ApiTrial> => {
    const model = await (id === undefined ? models.forPrompt(version.prompt) : models.named(id));
    const runner = runnerFor(context.models, version, model.id);

    const { screening } = context.settings.current;
    const input = snapshot(variables, "variables");
    const draft: Draft = { id: "", at: 0, name: "", version: version.id, input, flags: [] };
    const request = await requestFor(draft, runner, variables, { screening, flagged: new Set(), signal });
    const askedAt = clock();
    const response = await runner.respond(request, { model, signal });
    const latencyMs = Math.max(0, clock() - askedAt);
    const answer = await checkAnswer(draft, response, runner.prompt, screening).then(
      ({ text, toolCalls = [] }) => ({ text, toolCalls }),
      (error) => {
        // Whoever tries a prompt needs to see the answer that did not fit.
        if (!isWhetstoneError(error, "INVALID_OUTPUT")) throw error;
        return { text: draft.output ?? "", toolCalls: [], refusal: error.problem };
      },
    );
    const { finishReason, usage, cost } = response;
    return { ...answer, finishReason, usage, cost, latencyMs, flags: draft.flags };
  };
}
