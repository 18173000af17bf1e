import { type Model, type ModelResponse, WhetstoneError } from "@x/core";
import { checkTrace } from "./trace.js";

/** Stands in for the models of a saved run. */
export function recordedAnswers(saved: unknown) {
  const trace = checkTrace(saved);
  const answers = new Map<string, (ModelResponse | undefined)[]>();
  for (const { key, response } of trace.calls) {
    const samples = answers.get(key) ?? [];
    answers.set(key, samples);
    samples.push(response);
  }
  const diverged = (what: string) =>
    new WhetstoneError("REPLAY_DIVERGED", `The trace holds no answer to ${what}.`, {
      hint: "Replay with the strategy, prompts and policies that made it, and stop where that run stopped.",
    });
  return {
    model: {
      id: "none",
      ...trace.model,
      generate: () => Promise.reject(diverged("this request")),
    } satisfies Model,
    /** Gives nothing for a call that was refused or cancelled in the saved run. */
    modelFor({ id, price }: Model, key: string, sample: number, query: string): Model | undefined {
      const samples = answers.get(key) ?? [];
      if (sample >= samples.length) throw diverged(`this request of the query "${query}"`);
      const response = samples[sample];
      return response && { id, price, generate: async () => response };
    },
  };
}
