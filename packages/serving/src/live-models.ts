import type { Model, ModelResponse, Prompt } from "@x/core";
import { WhetstoneError } from "@x/core";
import type { ModelSource } from "@x/models";
import { manageModel, resolveModel } from "@x/models";
import type { ServingContext } from "./context.js";

export interface LiveModels {
  /** With retries and time-outs, and without the answer cache. It is synchronous once the model is set up. */
  get(source?: ModelSource): Model | Promise<Model>;
  /** The model that a version runs on: the one that it is `servedBy`, else `source`. */
  forPrompt(prompt: Prompt, source?: ModelSource): Model | Promise<Model>;
  /** Fails unless the host has named this model. */
  named(id: string): Promise<Model>;
  /** Attempts, retries included. It is `ok` until three in a row fail, since one may only have been cancelled. */
  report(): { readonly ok: boolean; readonly calls: number; readonly failures: number };
}

export function createLiveModels(context: ServingContext): LiveModels {
  // Live calls queue only if a limit was asked for: the default of a run would hold a server to eight users.
  const { concurrency = Infinity, retries, timeoutMs, clock } = context.calls;
  let [calls, failures, inARow] = [0, 0, 0];
  const managed = new WeakMap<object, Model>();
  let main: Model | undefined;

  function manage(key: object, model: Model): Model {
    const onCall = (call: { cached: boolean; response?: ModelResponse }) => {
      calls++;
      if (!call.response) failures++;
      inARow = call.response ? 0 : inARow + 1;
      context.calls.onCall?.({ model: model.id, ...call });
    };
    const live = managed.get(key) ?? manageModel(model, { concurrency, retries, timeoutMs, clock, onCall });
    managed.set(key, live);
    return live;
  }

  async function find(source?: ModelSource): Promise<Model> {
    // The context would keep for good an object that the caller makes anew for each request.
    if (typeof source === "object")
      return manage(source, await resolveModel(source, context.models.optionsFor(source)));
    const model = await context.models.model(source);
    if (source === undefined) main = manage(model, model);
    return manage(model, model);
  }

  const get: LiveModels["get"] = (source) =>
    (source === undefined ? main : typeof source === "object" && managed.get(source)) || find(source);

  async function named(id: string): Promise<Model> {
    const source = await context.models.allowed(id);
    if (source !== undefined) return get(source);
    throw new WhetstoneError("FORBIDDEN", `The model ${JSON.stringify(id)} is not allowed here.`, {
      hint: 'Name it with --allow-model, or in the option "allowedModels".',
    });
  }

  async function stored(id: string, source?: ModelSource): Promise<Model> {
    const given = source === undefined ? undefined : await get(source);
    return given?.id === id ? given : named(id);
  }

  return {
    get,
    named,
    forPrompt: ({ servedBy }, source) => (servedBy === undefined ? get(source) : stored(servedBy, source)),
    report: () => ({ ok: inARow < 3, calls, failures }),
  };
}
