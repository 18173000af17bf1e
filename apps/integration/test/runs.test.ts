import { type Model, type RunRequest, type RunRow, scriptedModel, WhetstoneError } from "@x/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import {
  labelledRows,
  labelOf,
  rowAskedAbout,
  simulatedModel,
  simulatedPrompt,
} from "../../../tooling/testing/simulated.js";
import { createWhetstone, type Whetstone, type WhetstoneOptions } from "../src/index.js";

const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 30_000 });

async function open(model: Model, options: WhetstoneOptions = {}) {
  const whetstone = await createWhetstone({
    model,
    db: ":memory:",
    retries: 0,
    config: { improvement: { shareFeedback: ["colour"] } },
    ...options,
  });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("colour", simulatedPrompt);
  return whetstone;
}

const needsExamples = simulatedModel("needs-examples", (_, { messages }) => messages.length > 3);
const rightOnEven = simulatedModel("even", (row) => row % 2 === 0);

async function allRows({ runs }: Whetstone, id: string, outcome?: RunRow["outcome"]) {
  const rows: RunRow[] = [];
  let cursor: string | undefined;
  do {
    const page = await runs.rows(id, { outcome, cursor, limit: 170 });
    rows.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return rows;
}

describe("a direct run, on a simulated model", () => {
  test("of evaluate is stored with every row, in pages", async () => {
    const whetstone = await open(rightOnEven);
    const result = await whetstone.evaluate("colour", { data: labelledRows(1100) });
    const run = await whetstone.runs.get(result.run);
    expect(run).toMatchObject({
      kind: "evaluate",
      state: "done",
      origin: "direct",
      calls: 1100,
      prompts: [{ number: 1 }],
    });
    expect(run.result?.sentence).toMatch(/^The prompt scores 50.0% on 1,100 rows/);
    expect(run.confusion).toEqual(result.confusion);
    expect((await allRows(whetstone, run.id)).map(({ input }) => input.text)).toEqual(
      labelledRows(1100).map(({ text }) => text),
    );
    expect(await allRows(whetstone, run.id, "failed")).toHaveLength(550);
  });

  test("of compare tells fixed, broken and errored rows apart", async () => {
    const model = simulatedModel("sides", (row, { messages }) => {
      if (row === 7) throw new WhetstoneError("MODEL_FAILED", "Overloaded.");
      return messages[0]?.content.startsWith("New") ? row >= 3 : row < 20;
    });
    const whetstone = await open(model);
    await whetstone.commit("colour", "New: {{text}}");
    const { run: id, lift, interval } = await whetstone.compare("colour@1", "colour@2", { data: labelledRows(60) });
    const { result, diff } = await whetstone.runs.get(id);
    expect(result).toMatchObject({ verdict: "better", lift, interval, fixed: 40, broken: 3, errors: 1 });
    expect(diff).toMatch(/^\+ +New: /m);
    expect((await allRows(whetstone, id, "broken")).map(({ number }) => number)).toEqual([1, 2, 3]);
    expect(await allRows(whetstone, id, "errored")).toMatchObject([
      { number: 8, answers: [{ error: "Overloaded." }, {}] },
    ]);
  });

  test("of improve has its candidates, and when each was scored", async () => {
    const whetstone = await open(needsExamples);
    const result = await whetstone.improve("colour", { data: labelledRows(150), optimizer: "few-shot" });
    const { prompts, candidates = [], diff } = await whetstone.runs.get(result.run);
    expect(prompts.map(({ version }) => version)).toEqual([result.baselineVersion, result.version]);
    expect(diff).toBe(result.diff);
    expect(candidates.filter(({ chosen }) => chosen)).toMatchObject([{ score: 1, diff: expect.stringContaining("+") }]);
    expect(candidates[0]).toMatchObject({ origin: "original", score: 0 });
    expect(candidates[0]?.calls).toBeGreaterThanOrEqual(candidates[0]?.rows ?? Infinity);
  });

  test("says what needs no model, and names the candidate's model where it is another", async () => {
    const whetstone = await open(needsExamples);
    const data = labelledRows(150);
    const stored = async ({ run }: { run: string }) => (await whetstone.runs.get(run)).result;
    const improved = await whetstone.improve("colour", { data, optimizer: "few-shot" });
    expect((await stored(improved))?.withoutModel).toEqual({
      majority: improved.baselines?.majority.score,
      nearestNeighbour: improved.baselines?.nearestNeighbour.score,
      regression: improved.baselines?.regression?.score,
    });
    expect(await stored(await whetstone.compare("colour", "colour", { data }))).not.toHaveProperty("candidateModel");
    const across = await whetstone.compare("colour", "colour", { data, candidateModel: rightOnEven });
    expect((await stored(across))?.candidateModel).toBe(rightOnEven.id);
  });

  test("that fails is stored as failed, and one that never began is not stored", async () => {
    const whetstone = await open(scriptedModel(() => Promise.reject(new WhetstoneError("KEY_REFUSED", "No key."))));
    await expect(whetstone.evaluate("colour", { data: [{ other: "x" }] })).rejects.toThrow("no column");
    await expect(whetstone.evaluate("colour", { data: labelledRows(5) })).rejects.toThrow("No key");
    expect((await whetstone.runs.list()).items).toMatchObject([{ state: "failed", error: { code: "KEY_REFUSED" } }]);
  });

  test("is cancelled from another facade, and reads as failed once its process is silent", async () => {
    const options = { db: `${tempFolder()}/store.db`, config: { runs: { leaseSeconds: 1 } } };
    const hanging: Model = {
      id: "simulated:hanging",
      generate: (_, call) =>
        new Promise((_, reject) => call?.signal?.addEventListener("abort", () => reject(call.signal?.reason))),
    };
    const [runner, other] = [await open(hanging, options), await open(hanging, options)];
    const later = await open(hanging, { ...options, clock: () => Date.now() + 60_000 });
    const ended = runner.evaluate("colour", { data: labelledRows(5) }).catch((error) => error);
    const latest = async ({ runs }: Whetstone) => (await runs.list()).items[0];
    await eventually(() => latest(other)).toMatchObject({ state: "running", progress: { total: 5 } });
    expect(await latest(later)).toMatchObject({
      state: "failed",
      error: { message: expect.stringContaining("stopped answering") },
    });
    await eventually(() => latest(other)).toMatchObject({ state: "running" });

    const { id } = await other.runs.cancel((await latest(other))?.id ?? "");
    expect(await ended).toMatchObject({ code: "CANCELLED" });
    expect((await other.runs.get(id)).state).toBe("cancelled");
  });
});

test("erasing a user takes all that quotes them from runs, done or waiting", async () => {
  const whetstone = await open(needsExamples);
  for (const [row, { text }] of labelledRows(90).entries()) {
    const { id } = await whetstone.recordExecution("colour", { user: `u${row}`, input: { text }, success: true });
    await whetstone.feedback(id, { type: "USER_NEGATIVE", correction: labelOf(row) });
  }
  const request = { kind: "improve", prompt: "colour@1", data: "feedback", optimizer: "few-shot" } as const;
  const worker = whetstone.startWorker({ manual: true });
  const { id } = await whetstone.runs.start(request);
  await worker.tick();
  expect((await whetstone.runs.get(id)).diff).toContain("message <");
  const waiting = await whetstone.runs.start(request);

  await whetstone.records.erase("u5");
  await worker.tick();
  const run = await whetstone.runs.get(id);
  expect(run).toMatchObject({ erased: true, result: { verdict: "better" } });
  expect(JSON.stringify(run)).not.toContain("message <");
  expect(await whetstone.runs.rows(id)).toEqual({ items: [], missing: "erased" });
  expect(await whetstone.runs.get(waiting.id)).toMatchObject({
    state: "failed",
    error: { message: expect.stringContaining("erased") },
  });
});

test.each<[object, string | RegExp]>([
  [{ data: "rows.csv" }, "list of records"],
  [{ prompt: { file: "prompt.txt" } }, 'field "prompt"'],
  [{ task: "task.js" }, "task"],
  [{ model: "openai:other" }, "model"],
  [{ scorer: "./score.js" }, "needs a file"],
  [{ scorer: "exact + rubric-file:rubric.txt" }, "needs a file"],
  [{ scorer: "line:last | json-schema:schema.json" }, "needs a file"],
  [{ data: [{ text: "a", __expected: "file://check.js" }] }, "never runs or loads code"],
  [{ data: [{ text: "a" }] }, "no column"],
  [{ data: "feedback" }, "no recent correction"],
  [{ budget: { calls: 25_001 } }, "runs.maxCalls"],
  [{ budget: { calls: 3 } }, "needs up to 4 calls"],
  [{ budget: { cost: 1 } }, "price"],
  [{ kind: "improve" }, "Too few rows"],
  [{ kind: "improve", optimizer: "magic" }, "no optimiser"],
])("a request with %j is refused at once", async (fields, message) => {
  const model = scriptedModel((request) => ({ text: String(rowAskedAbout(request)) }));
  const { runs } = await open(model);
  const request = { kind: "evaluate", prompt: "colour", data: labelledRows(4), ...fields } as RunRequest;
  await expect(runs.start(request)).rejects.toThrow(message);
  expect([(await runs.list()).items, model.requests]).toEqual([[], []]);
});
