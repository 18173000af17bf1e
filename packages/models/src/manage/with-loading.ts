import { type CallOptions, type Model, untilAborted } from "@x/core";
import { shareCalls } from "./share-calls.js";

/** Makes the calls of `model` wait for one successful run of `loadModel`. */
export function withLoading(model: Model, loadModel: NonNullable<Model["load"]>): Model {
  const share = shareCalls<void>();
  let loaded = false;
  async function load(options?: CallOptions): Promise<void> {
    if (loaded) return;
    await share("load", (signal) => untilAborted(loadModel({ ...options, signal }), signal), options?.signal);
    loaded = true;
  }
  const { stream } = model;
  return {
    ...model,
    load,
    async generate(request, options) {
      await load(options);
      return model.generate(request, options);
    },
    stream:
      stream &&
      async function* (request, options) {
        await load(options);
        yield* stream(request, options);
      },
  };
}
