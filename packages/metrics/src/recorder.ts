import type { ModelResponse } from "@x/core";
import { checkAmounts } from "./check.js";
import type { FamilyName } from "./families.js";
import type { Alert, NewRating, Tally } from "./windows.js";

export type AbTestEvent = { readonly prompt: string } & (
  | { readonly event: "start" }
  | { readonly event: "observation"; readonly arm: "baseline" | "candidate" }
  | { readonly event: "completion"; readonly outcome: "better" | "worse" | "not-proven"; readonly message?: string }
  | { readonly event: "warning"; readonly message: string }
);

interface Rated {
  readonly prompt: string;
  readonly type: string;
  readonly score?: number;
  readonly id?: string;
  readonly at?: number;
}

export interface Recorder {
  /** Begins a prompt's rare counters at 0, since Prometheus sees no increase in one that is born at 1. */
  recordPrompt(event: { prompt: string }): void;
  recordCommit(event: { prompt: string }): void;
  recordRollback(event: { prompt: string }): void;
  recordOptimization(event: {
    prompt: string;
    outcome: "better" | "worse" | "mixed" | "not-proven" | "error";
    durationMs: number;
    /** The candidates that it tried. */
    iterations?: number;
  }): void;
  /** Give `version` for an execution that a rollout chose the version of. */
  recordExecution(event: {
    prompt: string;
    success: boolean;
    stopped?: boolean;
    latencyMs?: number;
    version?: string;
  }): void;
  /** Ratings and the type `HALLUCINATION_DETECTED` also count towards their alerts. */
  recordFeedback(event: Rated & { version?: string }): void;
  /** Shows the alert on ratings feedback that another process counted. What has an `id` that it knows is passed over. */
  recordRatings(feedback: readonly Rated[]): void;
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
  rate(prompt: string, ratings: readonly NewRating[]): void;
  announce(alert: Pick<Alert, "alert" | "prompt" | "message">): void;
}

function ratingIn({ type, score, id, at }: Rated): NewRating[] {
  const isRating = score !== undefined || type === "USER_POSITIVE" || type === "USER_NEGATIVE";
  return isRating ? [{ id, at, negative: score === undefined ? type === "USER_NEGATIVE" : score < 0.5 }] : [];
}

export function createRecorder({ admit, add, count, rate, announce }: Sink): Recorder {
  const versionLabel = (version: string) => admit("version", version.slice(0, 12));
  return {
    recordPrompt(event) {
      const prompt = admit("prompt", event.prompt);
      for (const family of ["version_commits_total", "version_rollbacks_total", "abtest_starts_total"] as const)
        add(family, [prompt], 0);
      for (const outcome of ["better", "worse", "not-proven"])
        add("abtest_completions_total", [prompt, admit("outcome", outcome)], 0);
    },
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
    recordExecution({ success, stopped, latencyMs, ...event }) {
      checkAmounts({ latencyMs });
      const prompt = admit("prompt", event.prompt);
      const outcome = stopped ? "stopped" : success ? "success" : "failure";
      function countIn(family: "performance" | "rollout", labels: string[]): void {
        // Both series begin together, or a ratio of the two would be absent until the first failure.
        for (const each of ["success", "failure"]) add(`${family}_executions_total`, [...labels, each], 0);
        add(`${family}_executions_total`, [...labels, outcome]);
        if (latencyMs !== undefined) add(`${family}_latency_seconds`, labels, latencyMs / 1000);
      }
      countIn("performance", [prompt]);
      if (event.version !== undefined) countIn("rollout", [prompt, versionLabel(event.version)]);
      if (outcome === "success") count(prompt, "executions");
      else if (outcome === "failure") count(prompt, "executions", "failures");
    },
    recordFeedback(event) {
      const [prompt, type] = [admit("prompt", event.prompt), admit("type", event.type)];
      add("feedback_total", [prompt, type]);
      if (event.version !== undefined) add("rollout_feedback_total", [prompt, versionLabel(event.version), type]);
      if (type === "HALLUCINATION_DETECTED") count(prompt, "hallucinations");
      // Feedback that came before its execution has no prompt to raise an alert for.
      if (prompt !== "") rate(prompt, ratingIn(event));
    },
    recordRatings(feedback) {
      for (const prompt of new Set(feedback.map((each) => each.prompt))) {
        rate(admit("prompt", prompt), feedback.filter((each) => each.prompt === prompt).flatMap(ratingIn));
      }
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
      else if (test.event === "warning")
        announce({ alert: "rollout-warning", prompt: test.prompt, message: test.message });
      else {
        add("abtest_completions_total", [prompt, admit("outcome", test.outcome)]);
        const message = `A rollout was rolled back. ${test.message ?? ""}`.trim();
        if (test.outcome === "worse") announce({ alert: "rollback", prompt: test.prompt, message });
      }
    },
  };
}
