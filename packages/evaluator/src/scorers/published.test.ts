import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { publicData } from "../../../../tooling/testing/files.js";
import { scorerNamed } from "./named.js";

const tasks = [
  "boolean_expressions",
  "date_understanding",
  "navigate",
  "object_counting",
  "sports_understanding",
  "word_sorting",
];
const styles = { direct: "exact", cot: "after:the answer is | exact" };
const row = { input: {}, columns: {} };

test.for(tasks.flatMap((task) => Object.entries(styles).map(([style, spec]) => ({ task, style, spec }))))(
  "BIG-Bench Hard's published accuracy is reproduced for $task, $style",
  async ({ task, style, spec }, context) => {
    const stem = `bbh/code-davinci-002-outputs/code-davinci-002-${style}/${task}_few_shot_template_0-255000`;
    const read = (ending: string) => JSON.parse(readFileSync(publicData(context, stem + ending), "utf8"));
    const outputs: { prediction: string; target: string }[] = read(".json").outputs;
    const scorer = await scorerNamed(spec);
    let right = 0;
    for (const { prediction, target } of outputs)
      right += (await scorer({ ...row, output: prediction, expected: target })).score;
    expect((100 * right) / outputs.length).toBeCloseTo(read("_eval_metrics.jsonl").accuracy, 9);
  },
);

test.for(["direct", "cot"])("choice reproduces the accuracy for date_understanding, %s", async (style, context) => {
  const stem = `bbh/code-davinci-002-outputs/code-davinci-002-${style}/date_understanding_few_shot_template_0-255000`;
  const read = (ending: string) => JSON.parse(readFileSync(publicData(context, stem + ending), "utf8"));
  const outputs: { prediction: string; target: string }[] = read(".json").outputs;
  const scorer = await scorerNamed("choice");
  let right = 0;
  for (const { prediction, target } of outputs)
    right += (await scorer({ ...row, output: prediction, expected: target })).score;
  expect((100 * right) / outputs.length).toBeCloseTo(read("_eval_metrics.jsonl").accuracy, 9);
});

test("number agrees with GSM8K's published marks", async (context) => {
  const lines = readFileSync(publicData(context, "gsm8k/example_model_solutions.jsonl"), "utf8").trim().split("\n");
  const scorer = await scorerNamed("number");
  const disagreements: string[] = [];
  let marks = 0;
  for (const [at, line] of lines.entries()) {
    const { question: _, ground_truth: expected, ...models } = JSON.parse(line);
    for (const [model, { solution, is_correct }] of Object.entries<{ solution: string; is_correct: boolean }>(models)) {
      marks++;
      const { score } = await scorer({ ...row, output: solution, expected });
      if (score !== Number(is_correct))
        disagreements.push(
          `line ${at + 1}, ${model}, ${is_correct}: ${JSON.stringify(solution.slice(-70))} for ${JSON.stringify(expected.slice(-12))}`,
        );
    }
  }
  expect(marks).toBe(5276);
  expect(disagreements).toEqual([]);
});
