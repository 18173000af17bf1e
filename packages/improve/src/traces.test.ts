import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { rowsOf, splitRows, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { guessingModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { improve } from "./index.js";

const data = labelledRows(200);
const baseline = { prompts: { colour: simulatedPrompt }, model: guessingModel(1) };

test("no trace of a validation or holdout row reaches a prompt, also where the budget leaves that row out", async () => {
  const { train } = splitRows(rowsOf(tableOf(data), { variables: ["text"] }));
  const learnable = new Set(train.map((row) => row.input.text));
  const traces = data.map(({ text }, at) => ({
    input: at % 2 ? ` ${text.toUpperCase()}.` : { Text: text },
    steps: [{ tool: learnable.has(text) ? "learnt" : "leaked" }],
  }));
  const result = await improve(baseline, {
    data,
    traces,
    optimizer: "cot-distillation",
    budget: { calls: 80 },
  });
  expect(JSON.stringify(result.history)).toContain("learnt");
  expect(JSON.stringify(result.history)).not.toContain("leaked");
  expect(result.warnings.join()).toContain(`${200 - train.length} of 200 traces`);
});

test.each([
  ['{"input": "a", "steps": [{"name": "find"}]}', 'line 3, field "steps.0.tool"'],
  ['{"input": {"other": "a"}, "steps": []}', 'line 3, field "input": It needs a value for "text"'],
  ['{"input": ', "line 3"],
])("the trace %s is refused by its line", async (line, message) => {
  const traces = join(tempFolder(), "traces.jsonl");
  await writeFile(traces, `\ufeff{"input": "a", "steps": []}\r\n\r\n${line}\r\n`);
  await expect(improve(baseline, { data, traces, optimizer: "cot-distillation" })).rejects.toThrow(message);
});
