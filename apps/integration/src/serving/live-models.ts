import type { CallOptions, Model, ModelRequest, ModelResponse, PromptStrategy } from "@x/core";
import { manageModel, resolveModel } from "@x/models";
import type { Context, ModelSource } from "../context.js";
import { feed } from "../feed-metrics.js";
import { answerBy } from "../strategy/answer.js";

export interface LiveModels {
  /** With retries and time-outs, and without the answer cache. No promise where it is at hand. */
  get(source?: ModelSource): Model | Promise<Model>;
  /** Attempts, retries included. It is `ok` until three in a row fail, since one may only have been cancelled. */
  report(): { readonly ok: boolean; readonly calls: number; readonly failures: number };
}

export function createLiveModels(context: Context): LiveModels {
  // Live calls queue only if a limit was asked for: the default of a run would hold a server to eight users.
  const { concurrency = Infinity, retries, timeoutMs, clock, metrics } = context.options;
  let [calls, failures, inARow] = [0, 0, 0];
  const managed = new WeakMap<object, Model>();
  let main: Model | undefined;

  function manage(key: object, model: Model): Model {
    const onCall = (call: { cached: boolean; response?: ModelResponse }) => {
      calls++;
      if (!call.response) failures++;
      inARow = call.response ? 0 : inARow + 1;
      if (metrics) feed(metrics, (to) => to.recordModelCall({ model: model.id, ...call }));
    };
    const live = managed.get(key) ?? manageModel(model, { concurrency, retries, timeoutMs, clock, onCall });
    managed.set(key, live);
    return live;
  }

  async function find(source?: ModelSource): Promise<Model> {
    // The context would keep for good an object that the caller makes anew for each request.
    if (typeof source === "object") return manage(source, await resolveModel(source, context.optionsFor(source)));
    const model = await context.model(source);
    if (source === undefined) main = manage(model, model);
    return manage(model, model);
  }

  return {
    get: (source) => (source === undefined ? main : typeof source === "object" && managed.get(source)) || find(source),
    report: () => ({ ok: inARow < 3, calls, failures }),
  };
}

/** The calls of a strategy as one response, whose text is the final answer. */
export async function respondBy(
  strategy: PromptStrategy,
  request: ModelRequest,
  call: { model: Model } & CallOptions,
): Promise<ModelResponse> {
  const { answer, calls } = await answerBy(strategy, request, call);
  const total = (amount: (response: ModelResponse) => number | undefined) => {
    const sum = calls.reduce((sofar, { response }) => sofar + (amount(response) ?? Number.NaN), 0);
    return Number.isNaN(sum) ? undefined : sum;
  };
  const [inputTokens, outputTokens] = [
    total(({ usage }) => usage?.inputTokens),
    total(({ usage }) => usage?.outputTokens),
  ];
  return {
    text: answer,
    finishReason: calls.at(-1)?.response.finishReason,
    usage: inputTokens === undefined || outputTokens === undefined ? undefined : { inputTokens, outputTokens },
    cost: total(({ cost }) => cost),
  };
}
