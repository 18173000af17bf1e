import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createBudget } from "./budget.js";
import type { Model, ModelRequest } from "./ports/model.js";
import { scriptedModel } from "./scripted-model.js";
import { withBudget } from "./with-budget.js";

const request: ModelRequest = { messages: [{ role: "user", content: "Hi" }] };
const response = { text: "ok", usage: { inputTokens: 10, outputTokens: 1000 } };
const price = { input: 2, output: 10 };

test("no limit is passed, in whatever order concurrent calls start and end", async () => {
  const limits = fc.record({ calls: fc.nat(25), tokens: fc.nat(25_000), cost: fc.nat(25).map((cents) => cents / 100) });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), limits, async (scheduler, limit) => {
      const inner = scriptedModel(scheduler.scheduleFunction(async () => response));
      const budget = createBudget(limit);
      const model = withBudget({ ...inner, price }, budget);
      const call = () => scheduler.schedule(Promise.resolve()).then(() => model.generate(request));
      await scheduler.waitFor(Promise.allSettled(Array.from({ length: 30 }, call)));
      const calls = inner.requests.length;
      expect(budget.spent).toMatchObject({ calls, tokens: calls * 1010 });
      for (const key of ["calls", "tokens", "cost"] as const) expect(budget.spent[key]).toBeLessThanOrEqual(limit[key]);
    }),
  );
});

test("a budget of calls is used to the last, and leaves requests as they are", async () => {
  const inner = scriptedModel(() => "ok");
  const model = withBudget(inner, createBudget({ calls: 3 }));
  const results = await Promise.allSettled(Array.from({ length: 50 }, () => model.generate(request)));
  expect(inner.requests).toEqual([request, request, request]);
  expect(results[3]).toMatchObject({ reason: { code: "BUDGET_EXHAUSTED" } });
});

test("a failed call counts as a call, and frees its tokens", async () => {
  const budget = createBudget({ tokens: 5000 });
  const inner = scriptedModel(() => Promise.reject(new Error("down")));
  await expect(withBudget(inner, budget).generate(request)).rejects.toThrow("down");
  expect([budget.spent.calls, budget.remaining.tokens]).toEqual([1, 5000]);
});

test("a budget of tokens caps the answer, and charges the estimate where usage is unknown", async () => {
  const budget = createBudget({ tokens: 5000 });
  const inner = scriptedModel(() => "ok");
  await withBudget(inner, budget).generate(request);
  expect(inner.requests[0]?.settings?.maxTokens).toBe(1024);
  expect(budget.spent.tokens).toBeGreaterThan(1024);
});

test("money needs a price, which is per million tokens", async () => {
  const budget = createBudget({ cost: 1 });
  const inner = scriptedModel(() => response);
  expect(() => withBudget(inner, budget)).toThrow("The price of scripted:model is unknown");
  await withBudget({ ...inner, price }, budget).generate(request);
  expect(budget.spent.cost).toBeCloseTo(0.01002, 10);
});

test("a stream is charged its usage, or the estimate when it is left early", async () => {
  const budget = createBudget({ tokens: 5000 });
  const inner: Model = {
    ...scriptedModel(() => response),
    async *stream() {
      yield { type: "text", text: "ok" };
      yield { type: "finish", response };
    },
  };
  const stream = () => withBudget(inner, budget).stream?.(request) ?? [];
  for await (const _ of stream()) expect(budget.spent.calls).toBe(0);
  expect(budget.spent.tokens).toBe(1010);
  for await (const _ of stream()) break;
  expect(budget.spent.tokens).toBeGreaterThan(1010 + 1024);
  expect(budget.remaining.tokens).toBe(5000 - budget.spent.tokens);
});

test("the model keeps its identity, its concurrency and its loading step, which is free", async () => {
  const load = vi.fn(async () => {});
  const facts = { id: "scripted:model", endpoint: "here", price, concurrency: 1 };
  const model = withBudget({ ...scriptedModel(() => "ok"), ...facts, load }, createBudget({ calls: 0 }));
  await model.load?.();
  expect(model).toMatchObject(facts);
  expect(load).toHaveBeenCalledOnce();
});
