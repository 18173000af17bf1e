import {
  type Budget,
  hashOf,
  isWhetstoneError,
  type Model,
  type ModelRequest,
  WhetstoneError,
  withBudget,
} from "@x/core";
import { checkModel } from "../check.js";
import type { Caller, Scope, SearchOptions, StoredPrompt } from "../types.js";
import { gate } from "./gate.js";
import { recordedAnswers } from "./recorded-answers.js";

export function createCaller({ model: given, host, replay, concurrency = 8 }: SearchOptions): Caller {
  const recorded = replay === undefined ? undefined : recordedAnswers(replay);
  const manage = host && !recorded ? host.manage : withBudget;
  const prompts = new Map<string, Promise<StoredPrompt>>();
  const gates = new Map<string, ReturnType<typeof gate>>();
  const samples = new Map<string, number>();
  const reservations = new Set<Promise<void>>();

  /** A refusal is not final while calls are under way, since they mostly spend less than they reserved. */
  async function spend({ budget, signal }: Scope, model: Model, request: ModelRequest) {
    for (;;) {
      signal.throwIfAborted();
      let refused = false;
      const reserve: Budget["reserve"] = (estimate) => {
        refused = true;
        const settle = budget.reserve(estimate);
        refused = false;
        let release = () => {};
        const reservation = new Promise<void>((resolve) => {
          release = resolve;
        });
        reservations.add(reservation);
        return (actual) => {
          settle(actual);
          reservations.delete(reservation);
          release();
        };
      };
      try {
        const share = Object.create(budget, { parent: { value: budget }, reserve: { value: reserve } });
        return await manage(model, share).generate(request, { signal });
      } catch (error) {
        if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
        if (!refused || reservations.size === 0 || budget.remaining.calls < 1) return undefined;
        await Promise.race(reservations);
      }
    }
  }

  return {
    model: async () => checkModel(recorded?.model ?? (typeof given === "function" ? await given() : given)),
    async prompt(ref, model) {
      if (!host) {
        throw new WhetstoneError("INVALID_ARGUMENT", `The stored prompt "${ref}" needs a store.`, {
          hint: "Run this strategy with whetstone.search().",
        });
      }
      const key = JSON.stringify([ref, model]);
      const prompt = prompts.get(key) ?? host.prompt(ref, model);
      prompts.set(key, prompt);
      return prompt;
    },
    async call(scope, query, model, request) {
      const key = hashOf([model.id, request]);
      // Numbered over the whole run, or a cache or a seeded model would answer a repeated query the same every time.
      const sample = samples.get(key) ?? 0;
      samples.set(key, sample + 1);
      const entry = scope.runtime.recorder?.call({ node: scope.node, query, model: model.id, key, request });
      const answering = recorded ? recorded.modelFor(model, key, sample, query) : model;
      const enter = gates.get(model.id) ?? gate(Math.min(concurrency, model.concurrency ?? Infinity));
      gates.set(model.id, enter);

      const response = answering && (await enter(() => spend(scope, answering, { ...request, sample })));
      if (entry) entry.response = response;
      if (!response) {
        scope.runtime.limitsHit.add("budget");
        // Without this, a large tree whose queries are all refused would still fill the map.
        if (sample === 0 && samples.get(key) === 1 && !entry && !recorded) samples.delete(key);
      }
      scope.onRequest?.(response !== undefined);
      return response;
    },
  };
}
