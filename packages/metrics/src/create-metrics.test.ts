import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { Counter, Registry, register } from "prom-client";
import { expect, test } from "vitest";
import { families } from "./families.js";
import { createMetrics, type Metrics } from "./index.js";

const clock = () => 0;
const lines = async (metrics: Metrics) => (await metrics.registry.metrics()).split("\n");

function useAll(metrics: Metrics, prompt: string): void {
  metrics.recordCommit({ prompt });
  metrics.recordRollback({ prompt });
  metrics.recordOptimization({ prompt, outcome: "better", durationMs: 5000, iterations: 3 });
  metrics.recordOptimization({ prompt, outcome: "error", durationMs: 1e8 });
  metrics.recordExecution({ prompt, success: true, latencyMs: 100 });
  metrics.recordExecution({ prompt, success: false, latencyMs: 2000, version: "v" });
  metrics.recordFeedback({ prompt, type: "HALLUCINATION_DETECTED", version: "v" });
  const response = { usage: { inputTokens: 7, outputTokens: 2 }, cost: 1e-7, latencyMs: 30 };
  for (const call of [{ response }, { response, cached: true }, { response: {} }, {}]) {
    metrics.recordModelCall({ model: prompt, ...call });
  }
  metrics.recordAbTest({ prompt, event: "start" });
  metrics.recordAbTest({ prompt, event: "observation", arm: "candidate" });
  metrics.recordAbTest({ prompt, event: "completion", outcome: "worse" });
}

test("events become samples in base units, and a cached answer costs nothing", async () => {
  const metrics = createMetrics({ prefix: "", clock });
  useAll(metrics, "p");
  expect(await lines(metrics)).toEqual(
    expect.arrayContaining([
      'optimization_attempts_total{prompt="p"} 2',
      'optimization_successes_total{prompt="p"} 1',
      'optimization_failures_total{prompt="p",reason="error"} 1',
      'optimization_duration_seconds_bucket{prompt="p",le="1"} 0',
      'optimization_duration_seconds_bucket{prompt="p",le="5"} 1',
      'optimization_duration_seconds_bucket{prompt="p",le="14400"} 1',
      'optimization_duration_seconds_bucket{prompt="p",le="+Inf"} 2',
      'performance_latency_seconds_sum{prompt="p"} 2.1',
      'performance_success_ratio{prompt="p"} 0.5',
      'model_calls_total{model="p",outcome="failure"} 1',
      'model_tokens_total{model="p",direction="input"} 7',
      'model_cost_dollars_total{model="p"} 1e-7',
      'model_unpriced_calls_total{model="p"} 1',
    ]),
  );
});

test("promtool accepts every family, with quotes, backslashes and newlines in names", async (context) => {
  const PATH = [fileURLToPath(new URL("../../../.tools/bin", import.meta.url)), process.env.PATH].join(delimiter);
  const check = (input: string) => spawnSync("promtool", ["check", "metrics"], { input, env: { PATH } });
  if (check("").error) {
    const reason = "promtool is absent; tooling/scripts/install-promtool.sh fetches it.";
    console.warn(reason);
    context.skip(reason);
  }
  const names = ['say "hi"', "C:\\new\\", "two\nlines\r\n", '"} 1\nforged 1', "\\n", "\0é😀", "\ud800", "\ud801"];
  const metrics = createMetrics({ maxLabelValues: 7, alerts: { maxHallucinations: 0 }, clock });
  for (const name of [...names, "one too many"]) useAll(metrics, name);
  const text = await metrics.registry.metrics();
  for (const { name } of families) expect(text).toMatch(new RegExp(`^whetstone_${name}(_sum)?\\{`, "m"));
  expect(text).toContain('whetstone_version_commits_total{prompt="\ufffd"} 2');
  const { status, stderr } = check(text);
  expect([status, String(stderr)]).toEqual([0, ""]);
  expect(check(text.replaceAll('\\"', '"')).status).not.toBe(0);
});

test("names past the bound are pooled and counted", async () => {
  const metrics = createMetrics({ prefix: "", maxLabelValues: 2 });
  for (let at = 0; at < 1000; at++) metrics.recordCommit({ prompt: `p${at}` });
  metrics.recordCommit({ prompt: "p0" });
  expect((await lines(metrics)).filter((line) => /^\w/.test(line))).toEqual([
    'version_commits_total{prompt="p0"} 2',
    'version_commits_total{prompt="p1"} 1',
    'version_commits_total{prompt="__overflow__"} 998',
    'label_overflows_total{label="prompt"} 998',
  ]);
});

test("joins the user's registry, in either format, and leaves the global one alone", async () => {
  const registry = new Registry<typeof Registry.OPENMETRICS_CONTENT_TYPE>();
  registry.setContentType(Registry.OPENMETRICS_CONTENT_TYPE);
  registry.setDefaultLabels({ app: "shop" });
  new Counter({ name: "mine_total", help: "Mine.", registers: [registry] }).inc();
  createMetrics({ registry }).recordCommit({ prompt: "p" });
  const text = await registry.metrics();
  expect(text).toContain('\nwhetstone_version_commits_total{prompt="p",app="shop"} 1\n');
  expect(text).toContain('\nmine_total{app="shop"} 1\n');
  expect(() => createMetrics({ registry })).toThrow("already has");
  expect(register.getMetricsAsArray()).toEqual([]);
});

test("a restored snapshot goes on as if there had been no restart", async () => {
  const [before, after] = [createMetrics({ clock }), createMetrics({ clock })];
  for (const name of ["a", "__proto__"]) useAll(before, name);
  useAll(after, "replaced");
  after.restore(JSON.parse(JSON.stringify(before.snapshot())));
  for (const metrics of [before, after]) useAll(metrics, "a");
  expect(await lines(after)).toEqual(await lines(before));

  const smaller = createMetrics({ maxLabelValues: 1, clock });
  useAll(before, "third");
  smaller.restore(before.snapshot());
  expect(await lines(smaller)).toContain('whetstone_performance_latency_seconds_count{prompt="__overflow__"} 4');
});

test("bad input is refused by name and changes nothing", () => {
  const metrics = createMetrics({ clock });
  useAll(metrics, "p");
  const good = metrics.snapshot();
  const shortHistogram = { model_latency_seconds: [{ labels: ["m"], value: 1, counts: [1] }] };
  for (const bad of [null, "{}", { ...good, format: 2 }, { ...good, series: shortHistogram }]) {
    expect(() => metrics.restore(bad)).toThrow("Nothing was restored");
  }
  expect(() => metrics.recordExecution({ prompt: "p", success: true, latencyMs: Number.NaN })).toThrow("latencyMs");
  expect(() => metrics.setAlerts({ maxFailureRate: 20 })).toThrow("from 0 to 1");
  expect(() => createMetrics({ prefix: "my-app" })).toThrow("prefix");
  expect(metrics.snapshot()).toEqual(good);
});
