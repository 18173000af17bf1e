export interface Family {
  /** Without the prefix. Dashboards and snapshots hold these names, so they never change. */
  readonly name: string;
  readonly type: "counter" | "gauge" | "histogram";
  readonly help: string;
  readonly labels: readonly string[];
  /** Upper bounds. A snapshot holds a count for each, so other bounds need another family. */
  readonly buckets?: readonly number[];
}

const callSeconds = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];
const runSeconds = [1, 5, 15, 60, 300, 900, 3600, 14_400];

function family(type: Family["type"], buckets?: readonly number[]) {
  return <Name extends string>(name: Name, labels: string[], help: string) => ({ name, type, help, labels, buckets });
}
const counter = family("counter");
const gauge = family("gauge");

export const families = [
  counter("optimization_attempts_total", ["prompt"], "Optimisation runs that ended."),
  counter("optimization_successes_total", ["prompt"], "Runs whose candidate was proven better."),
  counter("optimization_failures_total", ["prompt", "reason"], "Runs that proved nothing better."),
  counter("optimization_iterations_total", ["prompt"], "Candidates that optimisation runs tried."),
  family("histogram", runSeconds)("optimization_duration_seconds", ["prompt"], "How long optimisation runs took."),
  counter("feedback_total", ["prompt", "type"], "Feedback records."),
  counter("performance_executions_total", ["prompt", "outcome"], "Executions of prompts."),
  gauge("performance_success_ratio", ["prompt"], "The share of executions in the window that succeeded."),
  family("histogram", callSeconds)("performance_latency_seconds", ["prompt"], "How long executions took."),
  counter("abtest_starts_total", ["prompt"], "A/B tests that began."),
  counter("abtest_observations_total", ["prompt", "arm"], "Results that A/B tests counted."),
  counter("abtest_completions_total", ["prompt", "outcome"], "A/B tests that ended."),
  counter("rollout_executions_total", ["prompt", "version", "outcome"], "Executions under a rollout."),
  family("histogram", callSeconds)("rollout_latency_seconds", ["prompt", "version"], "How long those took."),
  counter("rollout_feedback_total", ["prompt", "version", "type"], "Feedback on those."),
  counter("version_commits_total", ["prompt"], "New versions."),
  counter("version_rollbacks_total", ["prompt"], "Rollbacks of labels."),
  counter("model_calls_total", ["model", "outcome"], "Attempts at model calls, and answers from the cache."),
  counter("model_tokens_total", ["model", "direction"], "Tokens that models reported, without cached answers."),
  counter("model_cost_dollars_total", ["model"], "US dollars spent on calls with a known price."),
  counter("model_unpriced_calls_total", ["model"], "Answered calls whose cost is unknown."),
  family("histogram", callSeconds)("model_latency_seconds", ["model"], "How long answered model calls took."),
  gauge("alerts_firing", ["prompt", "alert"], "1 for each alert that is firing."),
  counter("label_overflows_total", ["label"], "Events filed under __overflow__ because a label had too many values."),
] as const satisfies readonly Family[];

export type FamilyName = (typeof families)[number]["name"];
