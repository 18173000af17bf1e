import { definePrompt } from "@x/core";
import { rowsOf, type TraceStep, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../../../tooling/testing/simulated.js";
import { textSections } from "../../edits/sections.js";
import { cotDistillation, type OptimizeOptions, optimize, type Trace, tracesOf } from "../../index.js";
import { distil } from "./distil.js";

const bind = (records: Record<string, string>[]) => rowsOf(tableOf(records), { variables: ["text"] });
const train = bind([...labelledRows(60), { text: "My parcel never arrived at all", expected: "red" }]);
const prompt = definePrompt(simulatedPrompt);
const model = simulatedModel("needs-steps", (_, { messages }) => messages.length > 1);

async function run(traces?: Trace[], options: Partial<OptimizeOptions> = {}) {
  const optimizer = cotDistillation({ traces });
  const found = await optimize(prompt, {
    model,
    train,
    validation: bind(labelledRows(40, 60)),
    optimizer,
    budget: { calls: 100 },
    ...options,
  });
  return { ...found, guidance: textSections(found.prompt).find(({ name }) => name === "distilled-steps")?.content };
}
const lines = (steps: TraceStep[]) => distil(steps, "double", true).split("\n").slice(1);

test("keeps the order, collapses repeats, carries reasoning and recovers only from what happened", () => {
  const steps = [{ tool: "find", reasoning: "Locate it" }, { tool: "find", reasoning: "Narrow\nit" }, { tool: "read" }];
  const expected = ['1. Call "find". "Locate it" "Narrow it"', '2. Call "read".'];
  expect(lines(steps)).toEqual(expected);
  expect(lines(steps.toSpliced(2, 0, { tool: "edit", error: "No match", reasoning: "Guess" }))).toEqual([
    ...expected,
    'If "edit" fails with "No match", call "read".',
  ]);
});

test("prefers the commonest successful sequence, and makes no placeholder of its text", async () => {
  const of = (tool: string, score: number) => ({ input: "x", score, steps: [{ tool, reasoning: "Fill {{slot}}" }] });
  const found = await run([of("rare", 1), of("usual", 1), of("usual", 1), ...Array(5).fill(of("bad", 0))]);
  expect(found.guidance).toContain('1. Call "usual". "Fill ((slot))"');
  expect(JSON.stringify(found.history)).not.toContain("bad");
});

test("drops reasoning that copies a row", async () => {
  const found = await run([{ input: "x", steps: [{ tool: "track", reasoning: "My parcel never arrived at all" }] }]);
  expect(found.guidance).toMatch(/1\. Call "track"\.$/);
});

test("traces without steps give general steps, which claim no run", async () => {
  const found = await run([{ input: "x", steps: [] }]);
  expect(found.guidance).toMatch(/^These are general steps, not drawn from a recorded run/);
  expect(found.warnings.join()).toMatch(/tried general steps/);
});

test("learns from what a task records", async () => {
  const found = await run(undefined, {
    task: async ({ prompt: candidate, input }) => {
      const row = Number(/\d+/.exec(String(input.text))?.[0]);
      const right = candidate !== prompt || row % 3 === 0;
      return {
        output: right ? (labelledRows(1, row)[0]?.expected ?? "") : "unsure",
        trace: [{ tool: right ? "look" : "guess" }],
      };
    },
  });
  expect(found.guidance).toMatch(/1\. Call "look"\.$/);
});

test.each([
  [undefined, /there is no trace/],
  [[{ input: "x", steps: [{ tool: "a", error: "Down" }] }], /no trace has a successful tool call/],
])("invents nothing from %j", async (traces, warning) => {
  const found = await run(traces);
  expect(found.history).toHaveLength(1);
  expect(found.warnings.join()).toMatch(warning);
});

test.each([
  [{ steps: [] }, "input"],
  [{ input: "x", steps: "a" }, "steps"],
  [{ input: "x", steps: [{ tool: "a", error: null }, {}] }, "steps.1.tool"],
  [{ input: "x", steps: [{ tool: "a", error: true }] }, "steps.0.error"],
  [{ input: "x", steps: [], score: 94 }, "score"],
])("refuses %j with its place", (record, field) => {
  expect(() => tracesOf(tableOf([{ input: "x", steps: [] }, record]))).toThrow(`row 2, field "${field}"`);
});
