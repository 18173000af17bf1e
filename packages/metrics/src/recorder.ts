import type { ModelResponse } from "@x/core";
import { checkAmounts } from "./check.js";
import type { FamilyName } from "./families.js";
import type { Tally } from "./windows.js";

export type AbTestEvent = { readonly prompt: string } & (
  | { readonly event: "start" }
  | { readonly event: "observation"; readonly arm: "baseline" | "candidate" }
  | { readonly event: "completion"; readonly outcome: "better" | "worse" | "not-proven" }
);

export interface Recorder {
  recordCommit(event: { prompt: string }): void;
  recordRollback(event: { prompt: string }): void;
  recordOptimization(event: {
    prompt: string;
    outcome: "better" | "worse" | "mixed" | "not-proven" | "error";
    durationMs: number;
    /** The candidates that it tried. */
    iterations?: number;
  }): void;
  recordExecution(event: { prompt: string; success: boolean; latencyMs?: number }): void;
  /** The type `HALLUCINATION_DETECTED` also counts towards the alert. */
  recordFeedback(event: { prompt: string; type: string }): void;
  /** One attempt, or one answer from the cache. An attempt that failed has no `response`. */
  recordModelCall(event: {
    model: string;
    cached?: boolean;
    response?: Pick<ModelResponse, "usage" | "cost" | "latencyMs">;
  }): void;
  recordAbTest(event: AbTestEvent): void;
}

export interface Sink {
  /** The value that an event is filed under. Each call that overflows is counted. */
  admit(label: string, value: string): string;
  add(family: FamilyName, labels: string[], value?: number): void;
  count(prompt: string, ...fields: (keyof Tally)[]): void;
}

export function createRecorder({ admit, add, count }: Sink): Recorder {
  return {
    recordCommit: ({ prompt }) => add("version_commits_total", [admit("prompt", prompt)]),
    recordRollback: ({ prompt }) => add("version_rollbacks_total", [admit("prompt", prompt)]),
    recordOptimization({ outcome, durationMs, iterations = 0, ...event }) {
      checkAmounts({ durationMs: durationMs ?? Number.NaN, iterations });
      const prompt = admit("prompt", event.prompt);
      add("optimization_attempts_total", [prompt]);
      add("optimization_successes_total", [prompt], outcome === "better" ? 1 : 0);
      if (outcome !== "better") add("optimization_failures_total", [prompt, admit("reason", outcome)]);
      add("optimization_iterations_total", [prompt], iterations);
      add("optimization_duration_seconds", [prompt], durationMs / 1000);
    },
    recordExecution({ success, latencyMs, ...event }) {
      checkAmounts({ latencyMs });
      const prompt = admit("prompt", event.prompt);
      // Both series begin together, or a ratio of the two would be absent until the first failure.
      add("performance_executions_total", [prompt, "success"], success ? 1 : 0);
      add("performance_executions_total", [prompt, "failure"], success ? 0 : 1);
      if (latencyMs !== undefined) add("performance_latency_seconds", [prompt], latencyMs / 1000);
      if (success) count(prompt, "executions");
      else count(prompt, "executions", "failures");
    },
    recordFeedback({ type, ...event }) {
      const prompt = admit("prompt", event.prompt);
      add("feedback_total", [prompt, admit("type", type)]);
      if (type === "HALLUCINATION_DETECTED") count(prompt, "hallucinations");
    },
    recordModelCall({ cached, response, ...event }) {
      const { usage, cost, latencyMs } = response ?? {};
      checkAmounts({ inputTokens: usage?.inputTokens, outputTokens: usage?.outputTokens, cost, latencyMs });
      const model = admit("model", event.model);
      add("model_calls_total", [model, cached ? "cached" : response ? "success" : "failure"]);
      if (cached || !response) return;
      if (usage) {
        add("model_tokens_total", [model, "input"], usage.inputTokens ?? 0);
        add("model_tokens_total", [model, "output"], usage.outputTokens ?? 0);
      }
      if (cost === undefined) add("model_unpriced_calls_total", [model]);
      else add("model_cost_dollars_total", [model], cost);
      if (latencyMs !== undefined) add("model_latency_seconds", [model], latencyMs / 1000);
    },
    recordAbTest(test) {
      const prompt = admit("prompt", test.prompt);
      if (test.event === "start") add("abtest_starts_total", [prompt]);
      else if (test.event === "observation") add("abtest_observations_total", [prompt, admit("arm", test.arm)]);
      else add("abtest_completions_total", [prompt, admit("outcome", test.outcome)]);
    },
  };
}
