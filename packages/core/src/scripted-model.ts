import type { CallOptions, Model, ModelRequest, ModelResponse } from "./ports/model.js";

type Answer = string | ModelResponse;

export interface ScriptedModel extends Model {
  /** Every request so far, in order. */
  readonly requests: readonly ModelRequest[];
}

/** A model for tests and examples whose answers come from `script`. Its id starts with `scripted:`. */
export function scriptedModel(
  script: (request: ModelRequest, options: CallOptions) => Answer | Promise<Answer>,
  name = "model",
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    id: `scripted:${name}`,
    requests,
    async generate(request, options = {}) {
      options.signal?.throwIfAborted();
      requests.push(request);
      const answer = await script(request, options);
      return typeof answer === "string" ? { text: answer } : answer;
    },
  };
}
