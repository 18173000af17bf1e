import { expect, onTestFinished, test, vi } from "vitest";
import { type AlertOptions, createMetrics } from "./index.js";

function watch(alerts: AlertOptions) {
  const time = { now: 0 };
  const heard: string[] = [];
  const metrics = createMetrics({
    windowMs: 60_000,
    clock: () => time.now,
    alerts: { onAlert: ({ prompt, alert, state }) => heard.push(`${prompt} ${alert} ${state}`), ...alerts },
  });
  const execute = (success: boolean, times: number, prompt = "p") => {
    for (let at = 0; at < times; at++) metrics.recordExecution({ prompt, success });
  };
  const hallucinate = () => metrics.recordFeedback({ prompt: "p", type: "HALLUCINATION_DETECTED" });
  return { time, heard, metrics, execute, hallucinate };
}

test("a failure rate needs enough executions, fires once, does not flap, and resolves", () => {
  const { heard, execute } = watch({ maxFailureRate: 0.5, minExecutions: 10 });
  execute(true, 100, "other");
  execute(false, 9);
  expect(heard).toEqual([]);
  execute(false, 1);
  execute(true, 10);
  for (let at = 0; at < 20; at++) execute(at % 2 === 1, 1);
  expect(heard).toEqual(["p failure-rate firing"]);
  execute(true, 10);
  expect(heard).toEqual(["p failure-rate firing", "p failure-rate resolved"]);
});

test("old events leave the window, which a scrape notices", async () => {
  const { time, heard, metrics, hallucinate } = watch({ maxHallucinations: 1 });
  for (time.now of [0, 61_000]) hallucinate();
  expect(heard).toEqual([]);
  for (time.now of [120_000, 120_500]) hallucinate();
  expect(await metrics.registry.metrics()).toContain('alerts_firing{prompt="p",alert="hallucinations"} 1');
  time.now = 181_000;
  expect(await metrics.registry.metrics()).not.toContain("alerts_firing{");
  expect(heard).toEqual(["p hallucinations firing", "p hallucinations resolved"]);
});

test("an alert does not fire again after a restart, and a later outbreak does", () => {
  const [first, second] = [watch({ maxHallucinations: 0 }), watch({ maxHallucinations: 0 })];
  first.hallucinate();
  second.metrics.restore(first.metrics.snapshot());
  second.hallucinate();
  expect(second.heard).toEqual([]);
  second.time.now = 1e6;
  second.hallucinate();
  expect(second.heard).toEqual(["p hallucinations resolved", "p hallucinations firing"]);
});

test("a callback that fails is reported, and the event is still recorded", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { metrics, hallucinate } = watch({ maxHallucinations: 0, onAlert: () => Promise.reject(new Error("down")) });
  hallucinate();
  expect(await metrics.registry.metrics()).toContain('type="HALLUCINATION_DETECTED"} 1');
  expect(warn.mock.calls[0]?.[0]).toContain("down");
});
