import { type Model, scriptedModel, WhetstoneError } from "@x/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { outageAfter } from "../../../tooling/testing/rate-limit.js";
import { improvableModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone, type Progress } from "../src/index.js";

async function open(model: Model, retries?: number) {
  const whetstone = await createWhetstone({ db: ":memory:", model, retries });
  onTestFinished(() => whetstone.close());
  return whetstone;
}

/** Runs `work` on a fake clock, which moves on while the work waits for it. */
async function fastForward<T>(work: () => Promise<T>): Promise<T> {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  let isDone = false;
  const working = work();
  void Promise.allSettled([working]).then(() => {
    isDone = true;
  });
  while (!isDone) {
    await new Promise(setImmediate);
    await vi.advanceTimersByTimeAsync(200);
  }
  vi.useRealTimers();
  return working;
}

/** The simulated model, failing with `code` whenever `fails` says so. */
function troubled(fails: () => boolean, code: "MODEL_UNREACHABLE" | "MODEL_TIMEOUT" = "MODEL_UNREACHABLE"): Model {
  const model = improvableModel(1);
  return {
    ...model,
    generate: (request) => (fails() ? Promise.reject(new WhetstoneError(code, "Down.")) : model.generate(request)),
  };
}

describe("a provider in trouble", () => {
  async function improve(model: Model) {
    const whetstone = await open(model);
    const pausedIn = new Set<string>();
    const onProgress = ({ phase, pace }: Progress) => pace?.state === "paused" && pausedIn.add(phase);
    const options = { name: "colour", data: labelledRows(300), budget: { calls: 400 }, onProgress };
    const { verdict, version, lift, calls, warnings } = await fastForward(() =>
      whetstone.improve(simulatedPrompt, options),
    );
    return { result: { verdict, version, lift, calls, warnings }, pausedIn: [...pausedIn] };
  }

  test("a minute's outage in the search or the proof changes nothing in the result", async () => {
    const { result } = await improve(troubled(() => false));
    expect(result.lift).toBeGreaterThan(0);
    expect(await improve(troubled(outageAfter(30, 60_000)))).toEqual({ result, pausedIn: ["search"] });
    expect(await improve(troubled(outageAfter(result.calls - 20, 60_000)))).toEqual({ result, pausedIn: ["prove"] });
  });

  test("an outage that does not end stops the run, and is not taken for a search that found nothing", async () => {
    await expect(improve(troubled(outageAfter(30, Infinity)))).rejects.toThrow(/answered nothing for 600 s.*resume/);
  });

  test("a search whose budget went on timeouts says so, and leaves enough for the proof", async () => {
    let requests = 0;
    const { result } = await improve(troubled(() => ++requests % 5 === 0, "MODEL_TIMEOUT"));
    expect(result.warnings).toContainEqual(expect.stringContaining("The provider cut the search short"));
    expect(result.calls).toBeLessThanOrEqual(400);
  });

  test("with no retries, a row is tried once", async () => {
    const fails = vi.fn(() => false).mockReturnValueOnce(true);
    const whetstone = await open(troubled(fails), 0);
    expect(await whetstone.evaluate(simulatedPrompt, { data: labelledRows(20) })).toMatchObject({ errors: 1 });
    expect(fails).toHaveBeenCalledTimes(20);
  });

  test("a live call has only its retries", async () => {
    const isDown = vi.fn(outageAfter(1, Infinity));
    const whetstone = await open(troubled(isDown));
    await whetstone.commit("colour", simulatedPrompt);
    const execute = () => whetstone.execute("colour", { text: "message <1>" });
    await execute();
    await expect(fastForward(execute)).rejects.toMatchObject({ code: "MODEL_UNREACHABLE" });
    expect(isDown).toHaveBeenCalledTimes(1 + 4);
  });
});

const data = Array.from({ length: 20 }, (_, n) => ({ text: `q${n}`, expected: "yes" }));
const [baseline, candidate] = [{ template: "{{text}}" }, { template: "{{text}}?" }];

describe("the model behind a name", () => {
  async function changing() {
    let reply = { text: "no", answeredBy: "old" };
    const model = scriptedModel(() => reply);
    const whetstone = await open(model);
    await whetstone.evaluate(baseline, { data });
    reply = { text: "yes", answeredBy: "new" };
    return { whetstone, model };
  }

  test("has changed since the baseline was cached, so that is asked again, once", async () => {
    const { whetstone } = await changing();
    const compare = () => whetstone.compare(baseline, candidate, { data, budget: { calls: 40 } });
    expect(await compare()).toMatchObject({
      lift: 0,
      calls: 40,
      warnings: [expect.stringContaining("asked for again")],
    });
    expect(await compare()).toMatchObject({ lift: 0, calls: 0, warnings: [] });
  });

  test("changed between two earlier runs, so the older answers are asked again", async () => {
    const { whetstone } = await changing();
    await whetstone.evaluate(candidate, { data });
    expect(await whetstone.compare(baseline, candidate, { data })).toMatchObject({ lift: 0, calls: 20 });
  });

  test("is one of two by turns, which is said, and both stay cached", async () => {
    let calls = 0;
    const whetstone = await open(scriptedModel(() => ({ text: "yes", answeredBy: ++calls % 2 ? "a" : "b" })));
    expect((await whetstone.evaluate(baseline, { data })).warnings).toEqual([expect.stringContaining("a and b")]);
    expect((await whetstone.evaluate(baseline, { data })).calls).toBe(0);
  });
});

test("a model's warning reaches the run once", async () => {
  const whetstone = await open({
    id: "scripted:warning",
    async generate(_, options) {
      options?.onWarning?.("It takes no temperature.");
      return { text: "yes" };
    },
  });
  const onWarning = vi.fn();
  const { warnings } = await whetstone.compare(baseline, candidate, { data, onWarning });
  expect([warnings, onWarning.mock.calls]).toEqual([["It takes no temperature."], [["It takes no temperature."]]]);
});

test("20 rows that cost $0.0008 finish within a budget of $0.05", async () => {
  const model = scriptedModel(() => ({ text: "yes", usage: { inputTokens: 15, outputTokens: 1 } }));
  const whetstone = await open({ ...model, price: { input: 2, output: 10 } });
  const { score, cost } = await whetstone.evaluate(baseline, { data, budget: { cost: 0.05 } });
  expect([score, cost]).toEqual([1, expect.closeTo(0.0008, 10)]);
});
