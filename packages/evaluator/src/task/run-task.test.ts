import { createBudget, definePrompt, scriptedModel, withBudget } from "@x/core";
import { expect, test } from "vitest";
import { callsPerRow, createRowRunner, rowsOf, type Scorer, type Task, tableOf } from "../index.js";

const prompt = definePrompt("{{city}} {{note}}");
const rows = rowsOf(tableOf([{ city: "Oslo", note: "", expected: "secret" }]), { variables: ["city", "note"] });
const toolCalls = [{ id: "a", name: "weather", arguments: { city: "Oslo" } }];
const measures = { usage: { inputTokens: 3, outputTokens: 1 }, cost: 0.25, latencyMs: 10 };
const echo = () => scriptedModel(({ messages }) => ({ text: messages[0]?.content ?? "", toolCalls, ...measures }));
const toolNames: Scorer = ({ toolCalls }) => ({ score: 1, reason: toolCalls?.map((call) => call.name).join() });
const run = async (task?: Task, model = withBudget(echo(), createBudget({}))) =>
  (await createRowRunner(prompt, { model, task, scorer: toolNames })(rows))[0];

const twice: Task = async ({ model, render }) => {
  const first = await model.generate(await render());
  return (await model.generate(await render({ note: first.text }))).text;
};
const declaring = (calls: number, task: Task) => Object.assign(task.bind(undefined), { calls });

test("a task's calls add up, and their tool calls are its trace", async () => {
  expect(await run(declaring(2, twice))).toMatchObject({
    output: "Oslo Oslo ",
    usage: { inputTokens: 6, outputTokens: 2 },
    cost: 0.5,
    latencyMs: 20,
    reason: "weather,weather",
  });
  expect(callsPerRow({ task: declaring(2, twice), scorer: Object.assign(toolNames.bind(null), { calls: 1 }) })).toBe(3);
});

test("with no task, the model's tool calls are the trace", async () => {
  expect((await run())?.trace).toEqual([{ tool: "weather", arguments: { city: "Oslo" } }]);
});

test("a task sees no answer, changes no row, and its own trace reaches the scorer", async () => {
  const trace = [{ tool: "search", result: 3 }];
  const result = await run((given) => {
    Object.assign(given.input, { city: "Rome" });
    return { output: JSON.stringify(given), trace };
  });
  expect(result).toMatchObject({ trace, reason: "search", cost: undefined, row: { input: { city: "Oslo" } } });
  expect(result?.output).not.toContain("secret");
});

test("a task cannot hide an undeclared call or an exhausted budget by catching it", async () => {
  const forgiving: Task = (given) => Promise.resolve(twice(given)).catch(() => "fallback");
  const model = echo();
  await expect(run(forgiving, model)).rejects.toThrow(/row 1: .*more model calls than the 1/);
  expect(model.requests).toHaveLength(1);
  await expect(run(declaring(2, forgiving), withBudget(echo(), createBudget({ calls: 1 })))).rejects.toMatchObject({
    code: "BUDGET_EXHAUSTED",
  });
});

test("a task that throws makes an error of its row; one that is malformed stops the run", async () => {
  expect((await run(() => Promise.reject(new Error("Down."))))?.error).toEqual({
    code: "TASK_FAILED",
    message: "Down.",
  });
  await expect(run((() => undefined) as unknown as Task)).rejects.toThrow(/returned no text/);
  await expect(run((() => ({ output: "", trace: ["x"] })) as unknown as Task)).rejects.toThrow(/trace is not/);
  await expect(run(declaring(1.5, twice))).rejects.toThrow(/whole number/);
});
