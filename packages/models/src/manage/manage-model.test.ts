import { getEventListeners } from "node:events";
import { setImmediate as tick } from "node:timers/promises";
import { createBudget, type Model, type ModelRequest, scriptedModel, WhetstoneError } from "@x/core";
import { describe, expect, test, vi } from "vitest";
import { manageModel } from "./manage-model.js";
import { cacheKey, memoryCache } from "./with-cache.js";

const ask = (content: string): ModelRequest => ({ messages: [{ role: "user", content }] });
const never = () => new Promise<never>(() => {});
const sleep = async () => {};
const down = () => Promise.reject(new WhetstoneError("MODEL_UNREACHABLE", "Down."));

function gate() {
  let open = (_: string) => {};
  const opened = new Promise<string>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

describe("the cache", () => {
  test("answers again without a call, a load or the budget", async () => {
    const cache = memoryCache();
    const load = vi.fn(async () => {});
    const model = { ...scriptedModel(() => "yes"), load };
    await manageModel(model, { cache }).generate(ask("a"));
    const onCall = vi.fn();
    const again = manageModel(model, { cache, onCall, budget: createBudget({ calls: 0 }) });
    const response = await again.generate({ ...ask("a"), sample: 0, settings: {}, tools: [] });
    expect(response).toMatchObject({ text: "yes", cached: true });
    expect(onCall.mock.calls).toEqual([[{ cached: true, response }]]);
    expect([model.requests.length, load.mock.calls.length]).toEqual([1, 1]);
  });

  test("has a key of its own for all that can change an answer", () => {
    const model = scriptedModel(() => "");
    const requests: ModelRequest[] = [
      ask("a"),
      ask("a "),
      { messages: [{ role: "system", content: "a" }] },
      { messages: [{ role: "user", content: "a", toolCallId: "1" }] },
      { messages: [{ role: "user", content: "a", toolCalls: [{ id: "1", name: "f", arguments: {} }] }] },
      { ...ask("a"), sample: 1 },
      { ...ask("a"), settings: { temperature: 0 } },
      { ...ask("a"), tools: [{ name: "f", parameters: {} }] },
      { ...ask("a"), outputSchema: {} },
    ];
    const models = [model, { ...model, id: "other" }, { ...model, endpoint: "http://localhost/v1" }];
    expect(new Set(models.flatMap((each) => requests.map((request) => cacheKey(each, request)))).size).toBe(27);
    expect(cacheKey(model, ask("a"))).toBe("dc9e20400341a87c16ac2e07202b83458f05b7253fe17437868e68acc46f2059");
  });

  test("never replays one answer for repeated samples", async () => {
    let count = 0;
    const model = manageModel(
      scriptedModel(() => `${count++}`),
      { cache: memoryCache() },
    );
    const answers = await Promise.all([0, 1, 2, 1].map((sample) => model.generate({ ...ask("a"), sample })));
    expect(answers.map(({ text }) => text)).toEqual(["0", "1", "2", "1"]);
  });

  test("has stored an answer before it returns, even to a caller that aborted meanwhile", async () => {
    const controller = new AbortController();
    const events: string[] = [];
    const cache = { ...memoryCache(), set: () => tick().then(() => void events.push("stored")) };
    const model = scriptedModel(() => "yes");
    await manageModel(model, { cache, onCall: () => controller.abort() }).generate(ask("a"), controller);
    expect(events).toEqual(["stored"]);
  });

  test("keeps no failure", async () => {
    const script = vi.fn().mockRejectedValueOnce(new Error("once")).mockResolvedValue("yes");
    const model = manageModel(scriptedModel(script), { cache: memoryCache() });
    await expect(model.generate(ask("a"))).rejects.toThrow("once");
    expect((await model.generate(ask("a"))).text).toBe("yes");
  });

  test.each(["length", "content-filter", "refusal"] as const)(
    "neither keeps nor serves an empty reply that ended with %s",
    async (finishReason) => {
      const [cache, blank] = [memoryCache(), { text: "", finishReason }];
      const inner = scriptedModel(() => blank);
      await cache.set(cacheKey(inner, ask("old")), blank);
      for (const text of ["old", "new"]) await manageModel(inner, { cache }).generate(ask(text));
      expect(inner.requests).toHaveLength(2);
      expect(await cache.get(cacheKey(inner, ask("new")))).toBeUndefined();
    },
  );

  test("serves a stored answer with its reasoning split off, and asks again where it never got further", async () => {
    const [cache, inner] = [memoryCache(), scriptedModel(() => "fresh")];
    await cache.set(cacheKey(inner, ask("a")), { text: "<think>Maybe delivery.</think> billing" });
    await cache.set(cacheKey(inner, ask("b")), { text: "<think>Maybe", finishReason: "length" });
    const model = manageModel(inner, { cache });
    expect(await model.generate(ask("a"))).toEqual({ text: "billing", reasoning: "Maybe delivery.", cached: true });
    expect((await model.generate(ask("b"))).text).toBe("fresh");
  });

  test("serves a stored answer without its negative latency", async () => {
    const [cache, inner] = [memoryCache(), scriptedModel(never)];
    await cache.set(cacheKey(inner, ask("a")), { text: "yes", latencyMs: -143_846 });
    expect(await manageModel(inner, { cache }).generate(ask("a"))).toEqual({ text: "yes", cached: true });
  });

  test("does not hand an answer cut by a budget to a run without that budget", async () => {
    const cache = memoryCache();
    const model = scriptedModel(({ settings }) => (settings ? { text: "cut", finishReason: "length" } : "whole"));
    const metered = manageModel(model, { cache, budget: createBudget({ tokens: 5000 }) });
    await metered.generate(ask("a"));
    expect(await metered.generate(ask("a"))).toMatchObject({ text: "cut", cached: true });
    expect((await manageModel(model, { cache }).generate(ask("a"))).text).toBe("whole");
  });

  test("shares a call in flight, which outlives the caller that began it", async () => {
    const { open, opened } = gate();
    const inner = scriptedModel(() => opened);
    const model = manageModel(inner, { cache: memoryCache() });
    const controller = new AbortController();
    const [first, second] = [model.generate(ask("a"), controller), model.generate(ask("a"))];
    await tick();
    controller.abort(new Error("left"));
    await expect(first).rejects.toThrow("left");
    open("yes");
    expect((await second).text).toBe("yes");
    expect(inner.requests).toHaveLength(1);
  });
});

describe("concurrency", () => {
  test.each([
    [undefined, 3],
    [1, 1],
    [5, 3],
  ])("a limit of 3 and the model's own of %s allow %i", async (concurrency, allowed) => {
    let [running, most] = [0, 0];
    const inner = scriptedModel(async () => {
      most = Math.max(most, ++running);
      await tick();
      running--;
      return "";
    });
    const model = manageModel({ ...inner, concurrency }, { concurrency: 3 });
    await Promise.all(Array.from({ length: 20 }, (_, at) => model.generate(ask(`${at}`))));
    expect(most).toBe(allowed);
  });

  test("an abort ends running and queued calls, through one listener, and frees their places", async () => {
    const signals: (AbortSignal | undefined)[] = [];
    const inner = scriptedModel(({ sample }, { signal }) => (sample ? signals.push(signal) && never() : "") || "yes");
    const model = manageModel(inner, { concurrency: 2, cache: memoryCache() });
    const controller = new AbortController();
    const calls = Array.from({ length: 30 }, (_, at) => model.generate({ ...ask("a"), sample: at + 1 }, controller));
    await tick();
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
    controller.abort();
    expect((await Promise.allSettled(calls)).filter(({ status }) => status === "rejected")).toHaveLength(30);
    expect(signals.map((signal) => signal?.aborted)).toEqual([true, true]);
    expect((await model.generate(ask("b"))).text).toBe("yes");
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(0);
  });

  test("loading and queueing count towards neither timeout nor latency", async ({ onTestFinished }) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const after = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));
    const usage = { inputTokens: 1e6, outputTokens: 5e5 };
    const load = vi.fn(() => after(5000));
    const inner = scriptedModel(() => after(80).then(() => ({ text: "", usage })));
    const model = manageModel({ ...inner, load, concurrency: 1, price: { input: 1, output: 4 } }, { timeoutMs: 100 });
    const answers = Promise.all(["a", "b", "c"].map((text) => model.generate(ask(text))));
    await vi.runAllTimersAsync();
    expect(await answers).toEqual(Array(3).fill({ text: "", usage, latencyMs: 80, cost: 3 }));
    expect(load).toHaveBeenCalledTimes(1);
  });
});

test("a latency is true when the clock steps back an hour during the call", async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const inner = scriptedModel(() => {
    vi.advanceTimersByTime(80);
    vi.setSystemTime(Date.now() - 3_600_000);
    return "yes";
  });
  expect((await manageModel(inner).generate(ask("a"))).latencyMs).toBe(80);
});

describe("retries", () => {
  test("of a billed attempt draw on the budget, which has the last word", async () => {
    const late = () => Promise.reject(new WhetstoneError("MODEL_TIMEOUT", "Late."));
    const [inner, onCall] = [scriptedModel(late), vi.fn()];
    const model = manageModel(inner, { budget: createBudget({ calls: 2 }), sleep, onCall });
    await expect(model.generate(ask("a"))).rejects.toMatchObject({ code: "BUDGET_EXHAUSTED" });
    expect([inner.requests.length, onCall.mock.calls.length]).toEqual([2, 2]);
  });

  test("follow a timeout, even of a model that ignores its signal", async () => {
    const inner = scriptedModel(never);
    const failure = manageModel(inner, { timeoutMs: 1, sleep }).generate(ask("a"));
    await expect(failure).rejects.toMatchObject({ code: "MODEL_TIMEOUT" });
    expect(inner.requests).toHaveLength(4);
  });

  test("stop in the middle of a wait on an abort", async () => {
    const controller = new AbortController();
    const failure = manageModel(scriptedModel(down), { sleep: never }).generate(ask("a"), controller);
    await tick();
    controller.abort(new Error("stop"));
    await expect(failure).rejects.toThrow("stop");
  });

  test("begin a stream again only before its first part", async () => {
    let attempts = 0;
    const inner: Model = {
      ...scriptedModel(() => ""),
      async *stream() {
        if (++attempts > 1) yield { type: "text", text: "a" };
        await down();
      },
    };
    const [budget, parts] = [createBudget({}), [] as unknown[]];
    const read = async () => {
      for await (const part of manageModel(inner, { sleep, budget }).stream?.(ask("a")) ?? []) parts.push(part);
    };
    await expect(read()).rejects.toThrow("Down.");
    expect([attempts, parts.length, budget.spent.calls]).toEqual([2, 1, 1]);
  });
});

test.each([{ concurrency: 0 }, { concurrency: 1.5 }, { retries: -1 }, { timeoutMs: Number.NaN }])(
  "refuses %o",
  (bad) => {
    expect(() => manageModel(scriptedModel(never), bad)).toThrow(`"${Object.keys(bad)}" must be a whole number`);
  },
);

test("a managed model still holds answers, so that a search may use that", () => {
  const model = { ...scriptedModel(() => ""), holdsAnswers: true };
  expect(manageModel(model, { cache: memoryCache(), budget: createBudget({ calls: 1 }) }).holdsAnswers).toBe(true);
});
