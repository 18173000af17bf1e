import { createBudget, type Model, mapConcurrent, scriptedModel, seededRandom, WhetstoneError } from "@x/core";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { outageAfter, rateLimit } from "../../../../tooling/testing/rate-limit.js";
import { type ManageOptions, manageModel } from "./manage-model.js";
import type { PaceNotice } from "./paced-call.js";
import { markTransient, type Transient } from "./transient.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const failing = (details: Transient) => markTransient(new WhetstoneError("MODEL_FAILED", "Not now."), details);
const tooMany = (retryAfter?: string) => failing({ status: 429, retryAfter });
const broken = () => failing({ status: 500 });
const nobodyThere = () => markTransient(new WhetstoneError("MODEL_UNREACHABLE", "Nobody."), { refused: true });

let servers = 0;

/** A scripted provider that answers after 100 ms, unless `trouble` gives an error for the request. */
function provider(trouble: (text: string) => Error | false) {
  const model = scriptedModel(async ({ messages }) => {
    const error = trouble(messages[0]?.content ?? "");
    await new Promise((resolve) => setTimeout(resolve, error ? 10 : 100));
    if (error) throw error;
    return "yes";
  });
  return { ...model, endpoint: `scripted server ${++servers}` };
}

/** Asks `count` questions, eight at a time, and takes the models in turn. */
async function ask(count: number, sources: Model | Model[], options: ManageOptions = {}) {
  const notices: (PaceNotice | undefined)[] = [];
  const budget = createBudget({});
  const paced = { ...options.paced, onPace: (notice?: PaceNotice) => notices.push(notice) };
  const models = [sources]
    .flat()
    .map((each) => manageModel(each, { paced, budget, random: seededRandom(1), ...options }));
  const started = performance.now();
  const errors: unknown[] = [];
  const asking = mapConcurrent([...Array(count).keys()], 8, async (at) => {
    const request = { messages: [{ role: "user" as const, content: `${at}` }] };
    await models[at % models.length]?.generate(request).catch((error) => errors.push(error));
  });
  await vi.runAllTimersAsync();
  await asking;
  return { errors, notices, calls: budget.spent.calls, seconds: (performance.now() - started) / 1000 };
}

describe("a rate limit", () => {
  test.each([
    [300, 20, "1", 1000],
    [300, 20, undefined, 1000],
    [1200, 60, "1", 2000],
    [60, 5, "1", 300],
    [10, 3, "6", 100],
  ])("of %i a minute, burst %i, Retry-After %s, loses nothing and is used well", async (rate, burst, wait, count) => {
    const takes = rateLimit(rate, burst);
    const model = provider(() => !takes() && tooMany(wait));
    const { errors, calls, seconds, notices } = await ask(count, model);
    expect([errors, calls]).toEqual([[], count]);
    expect(seconds).toBeLessThan((1.2 * (count - burst) * 60) / rate);
    expect(model.requests.length).toBeLessThan((rate < 100 ? 2 : 1.2) * count);
    expect(notices.map((notice) => notice?.state)).toContain("slowed");
  });

  test.each([
    ["1", 330],
    [undefined, 130],
  ])("that refuses every eighth request at any pace, with Retry-After %s, causes no crawl", async (wait, most) => {
    let requests = 0;
    const { errors, seconds } = await ask(
      1000,
      provider(() => ++requests % 8 === 0 && tooMany(wait)),
    );
    expect(errors).toEqual([]);
    expect(seconds).toBeLessThan(most);
  });

  test("that refuses at random causes no crawl either", async () => {
    const random = seededRandom(2);
    const { errors, seconds } = await ask(
      1000,
      provider(() => random() < 0.1 && tooMany("1")),
    );
    expect(errors).toEqual([]);
    expect(seconds).toBeLessThan(400);
  });

  test("that counts by whole minutes is used well too", async () => {
    const taken = new Map<number, number>();
    const start = performance.now();
    const model = provider(() => {
      const minute = Math.floor((performance.now() - start) / 60_000);
      taken.set(minute, (taken.get(minute) ?? 0) + 1);
      return (taken.get(minute) ?? 0) > 300 && tooMany("1");
    });
    const { errors, seconds } = await ask(1500, model);
    expect(errors).toEqual([]);
    expect(seconds).toBeLessThan(300);
  });

  test("holds back every model of that provider, and none of another", async () => {
    const sentAt: number[] = [];
    const first = provider(() => sentAt.push(performance.now()) === 1 && tooMany("30"));
    const asking = manageModel(first, { paced: {} }).generate({ messages: [] });
    await vi.advanceTimersByTimeAsync(1000);
    const other = provider(() => false);
    for (const model of [{ ...first, id: "judge" }, other])
      void manageModel(model, { paced: {} }).generate({ messages: [] });
    await vi.advanceTimersByTimeAsync(28_000);
    expect([sentAt.length, other.requests.length]).toEqual([1, 1]);
    await vi.runAllTimersAsync();
    expect([(await asking).text, sentAt.length]).toEqual(["yes", 3]);
  });

  test("is forgotten soon after it is lifted", async () => {
    const takes = rateLimit(60, 5);
    const liftedAt = performance.now() + 60_000;
    const { seconds, notices } = await ask(
      3000,
      provider(() => performance.now() < liftedAt && !takes() && tooMany("1")),
    );
    // At full speed, the rest takes 37 seconds.
    expect(seconds).toBeLessThan(60 + 37 + 20);
    expect(notices.at(-1)).toBeUndefined();
  });

  test.each([1, 2000])("that never takes one of %i requests loses only that one", async (count) => {
    const { errors, seconds } = await ask(
      count,
      provider((text) => text === "0" && tooMany("1")),
    );
    expect(errors).toMatchObject([{ code: "MODEL_FAILED" }]);
    expect(seconds).toBeLessThan(120);
  });

  test("that asks for a longer pause than a run waits ends it at once", async () => {
    const { errors, seconds } = await ask(
      1,
      provider(() => tooMany("3600")),
    );
    expect(errors).toMatchObject([{ endsRun: true, message: expect.stringContaining("a pause of 3600 s") }]);
    expect(seconds).toBeLessThan(1);
  });
});

describe("an outage", () => {
  test.each([
    ["HTTP 500", broken, 50, 19],
    ["HTTP 500", broken, 50, 300],
    ["HTTP 500 from the start", broken, 0, 60],
    ["HTTP 500 on the last request", broken, 99, 60],
    ["refused connections", nobodyThere, 50, 60],
  ])("with %s is waited out, and costs nothing", async (_, error, after, length) => {
    const isDown = outageAfter(after, length * 1000);
    const model = provider(() => isDown() && error());
    const { errors, calls, seconds, notices } = await ask(100, model);
    expect([errors, calls]).toEqual([[], 100]);
    expect(seconds).toBeLessThan(length + 10);
    expect(model.requests.length).toBeLessThan(150 + length);
    expect(notices).toContainEqual({ state: "paused", message: expect.stringContaining("Calls are paused") });
    expect(notices.at(-1)).toBeUndefined();
  });

  test.each([
    [12, 600],
    [0, 90],
  ])("that follows %i answers and never ends is given up after %i s", async (after, limit) => {
    const isDown = outageAfter(after, Infinity);
    const { errors, calls, seconds } = await ask(
      after + 4,
      provider(() => isDown() && broken()),
    );
    expect(errors).toMatchObject(Array(4).fill({ code: "MODEL_UNREACHABLE", endsRun: true }));
    expect(calls).toBe(after);
    expect(seconds).toBeGreaterThan(limit);
    expect(seconds).toBeLessThan(limit + 15);
  });

  test.each([1, 100])("is not what one of %i requests that always fails is taken for", async (count) => {
    const { errors, seconds, notices } = await ask(
      count,
      provider((text) => text === "0" && broken()),
    );
    expect(errors).toMatchObject([{ code: "MODEL_FAILED" }]);
    expect(seconds).toBeLessThan(10);
    expect(notices.filter(Boolean)).toEqual([]);
  });

  test("is not waited for at an address where no server ever replied", async () => {
    const { errors, seconds } = await ask(8, provider(nobodyThere));
    expect(errors).toHaveLength(8);
    expect(seconds).toBeLessThan(2);
  });

  test.each([{ paced: undefined }, { retries: 0 }])(
    "is not waited for with %o, even during a run's pause",
    async (live) => {
      const model = provider(broken);
      await ask(1, model);
      const { errors, seconds } = await ask(1, model, live);
      expect(errors).toMatchObject([{ code: "MODEL_FAILED" }]);
      expect(seconds).toBeLessThan(8);
    },
  );

  test("does not outlast an abort", async () => {
    const controller = new AbortController();
    const model = manageModel(provider(broken), { paced: {} });
    const calls = Promise.allSettled([1, 2, 3].map(() => model.generate({ messages: [] }, controller)));
    await vi.advanceTimersByTimeAsync(30_500);
    controller.abort("stop");
    expect(await calls).toEqual(Array(3).fill({ status: "rejected", reason: "stop" }));
  });
});

test("an answer that broke off is billed, so it draws on the budget and uses up the retries", async () => {
  const { errors, calls } = await ask(
    1,
    provider(() => failing({ billed: true })),
  );
  expect([errors.length, calls]).toEqual([1, 4]);
});
