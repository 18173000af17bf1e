import { WhetstoneError } from "@x/core";
import { checkCounts, checkModel } from "../check.js";
import { linkedController } from "../run/signals.js";
import type { Asking, PromptingPolicy } from "../types.js";

export interface SampleOptions extends Asking {
  /** The most answers to ask for, unreadable ones included. Each is asked for only when it is needed. Default: 1. */
  readonly samples?: number;
  /** How many to ask for at once, up to 1,000. Default: 1. */
  readonly batch?: number;
}

const largestBatch = 1000;

/** The prompting policy: which model answers a query, how, how often and after which examples. */
export function sample({ samples = 1, batch = 1, ...asking }: SampleOptions = {}): PromptingPolicy {
  checkCounts({ samples, batch }, 1);
  if (Math.min(samples, batch) > largestBatch) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A batch can hold at most ${largestBatch} samples, not ${batch}.`);
  }
  if (asking.model !== undefined) checkModel(asking.model);
  return {
    kind: "prompting",
    name: "sample",
    async *open(scope, query) {
      for (let asked = 0; asked < samples; asked += batch) {
        const { signal, stop } = linkedController(scope.signal);
        const calls = Array.from({ length: Math.min(batch, samples - asked) }, () =>
          query.ask({ ...scope, signal }, asking),
        );
        const answers = await Promise.all(calls).finally(() => {
          stop();
          return Promise.allSettled(calls);
        });
        for (const answer of answers) if (typeof answer === "object") yield answer;
        if (answers.includes("refused")) return;
      }
    },
  };
}
