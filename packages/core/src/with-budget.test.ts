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

test("calls wait for reservations to settle: 20 that cost $0.0008 finish within $0.05", async () => {
  const budget = createBudget({ cost: 0.05 });
  const inner = scriptedModel(() => ({ text: "ok", usage: { inputTokens: 15, outputTokens: 1 } }));
  const [one, other] = [budget, createBudget({}, budget)].map((each) => withBudget({ ...inner, price }, each));
  await Promise.all(Array.from({ length: 20 }, (_, at) => (at < 10 ? one : other)?.generate(request)));
  expect(budget.spent.cost).toBeCloseTo(0.0008, 10);
});

test("a waiting call ends on its signal", async () => {
  const model = withBudget(
    scriptedModel(() => new Promise(() => {})),
    createBudget({ tokens: 1500 }),
  );
  const controller = new AbortController();
  void model.generate(request);
  const waiting = model.generate(request, controller);
  controller.abort(new Error("stop"));
  await expect(waiting).rejects.toThrow("stop");
});

test("a call waits neither for itself nor for a reservation that is no call's", async () => {
  const budget = createBudget({ calls: 1 });
  const model = withBudget(
    scriptedModel(() => "ok"),
    budget,
  );
  await expect(withBudget(model, budget).generate(request)).rejects.toMatchObject({ code: "BUDGET_EXHAUSTED" });
  const other = createBudget({ calls: 1 });
  other.reserve({ calls: 1 });
  await expect(withBudget(model, other).generate(request)).rejects.toMatchObject({ code: "BUDGET_EXHAUSTED" });
});

/** A scripted model that thinks for `tokens` before it answers. */
const thinker = (tokens: number) =>
  scriptedModel(({ settings: { maxTokens = Infinity } = {} }) => ({
    text: maxTokens > tokens ? "ok" : "",
    finishReason: maxTokens > tokens ? "stop" : "length",
    usage: { inputTokens: 10, outputTokens: Math.min(maxTokens, tokens + 1) },
  }));
const capsOf = ({ requests }: ReturnType<typeof thinker>) => requests.map(({ settings }) => settings?.maxTokens);

test("the cap grows until a thinking model has room, and stays there", async () => {
  const inner = thinker(5000);
  const model = withBudget(inner, createBudget({ tokens: 100_000 }));
  for (const _ of [1, 2]) expect((await model.generate(request)).text).toBe("ok");
  expect(capsOf(inner)).toEqual([1024, 4096, 16_384, 16_384]);
});

test("a reply may use all that is left, and one that needs more exhausts the budget instead of failing its prompt", async () => {
  expect((await withBudget(thinker(2000), createBudget({ tokens: 3500 })).generate(request)).text).toBe("ok");
  const budget = createBudget({ tokens: 3500 });
  await expect(withBudget(thinker(3000), budget).generate(request)).rejects.toMatchObject({ code: "BUDGET_EXHAUSTED" });
  expect(budget.spent.tokens).toBeLessThanOrEqual(3500);
});

test("a long answer stays cut at the cap, unless it is needed whole", async () => {
  const inner = scriptedModel(({ settings }) => ({
    text: "a",
    finishReason: settings?.maxTokens === 1024 ? "length" : "stop",
  }));
  const model = withBudget(inner, createBudget({ tokens: 100_000 }));
  expect((await model.generate(request)).finishReason).toBe("length");
  expect((await model.generate({ ...request, wholeReply: true })).finishReason).toBe("stop");
});

test("a request's own cap is never raised", async () => {
  const inner = thinker(5000);
  await withBudget(inner, createBudget({ tokens: 100_000 })).generate({ ...request, settings: { maxTokens: 50 } });
  expect(capsOf(inner)).toEqual([50]);
});

test("a model that never stops thinking fails, and its prompt is not blamed", async () => {
  const failure = withBudget(thinker(Infinity), createBudget({ tokens: 1e6 })).generate(request);
  await expect(failure).rejects.toMatchObject({ code: "MODEL_FAILED", promptFailure: undefined });
});
