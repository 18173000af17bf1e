import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel } from "@x/core";
import { createUserCode } from "@x/tasks";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { openContext } from "../src/context.js";
import { createWhetstone } from "../src/index.js";
import { chooseScorer } from "../src/scorers.js";

const prompt = { template: "Greet {{name}}" };
const people = (count: number, more: object) =>
  Array.from({ length: count }, (_, at) => ({ name: `person ${at}`, ...more }));

async function open() {
  const model = scriptedModel(({ messages }) =>
    messages[0]?.content.startsWith("You grade") ? '{"pass": true, "score": 1}' : "Hello",
  );
  const whetstone = await createWhetstone({ model, db: join(tempFolder(), "w.db") });
  onTestFinished(() => whetstone.close());
  return { model, whetstone };
}

test("a scorer file is known by its contents, and an edited one runs its new code", async () => {
  const folder = tempFolder();
  const context = await openContext({ db: join(folder, "w.db") });
  onTestFinished(() => context.store.close());
  const file = join(folder, "my scorer.ts");
  const resolveScorer = async (scorer: string) =>
    (
      await chooseScorer(
        context.models,
        { scorer },
        { model: scriptedModel(() => ""), warn() {}, code: createUserCode() },
      )
    ).scorer;
  async function load(score: number) {
    writeFileSync(file, `const score: number = ${score};\nexport default () => ({ score });`);
    const scorer = await resolveScorer(`line:last | 3*${file} + json`);
    return { id: scorer.id, ...(await scorer({ output: "a", expected: "", input: {}, columns: {} })) };
  }
  const [first, second, third] = [await load(1), await load(0), await load(1)];
  expect([first.score, second.score]).toEqual([0.75, 0]);
  expect([second.id === first.id, third.id === first.id]).toEqual([false, true]);
  writeFileSync(file, "export default 3;");
  await expect(resolveScorer(file)).rejects.toThrow("not a function");
});

test("the data's assertions score it unless a scorer is named", async () => {
  const { whetstone } = await open();
  const data = people(4, { __expected1: "icontains:hello", __expected2: "grade:Is warm" });
  await expect(whetstone.evaluate(prompt, { data, budget: { calls: 7 } })).rejects.toThrow("8 calls");
  expect(await whetstone.evaluate(prompt, { data })).toMatchObject({ score: 1, errors: 0 });
  expect(await whetstone.evaluate(prompt, { data, scorer: "json" })).toMatchObject({
    score: 0,
    warnings: [expect.stringContaining("not checked")],
  });
});

test("a null answer is scored, with a warning unless it is a field's", async () => {
  const { whetstone } = await open();
  const data = [...people(3, { expected: "Hello" }), { name: "nobody", expected: null }];
  expect(await whetstone.evaluate(prompt, { data })).toMatchObject({
    score: 0.75,
    warnings: [expect.stringContaining("null in 1 of the 4 rows, first in row 4")],
  });
  const { warnings } = await whetstone.evaluate(prompt, { data, scorer: "field:a | exact" });
  expect(warnings.join()).not.toContain("null in");
});

test.each([
  ["exact", "<think>Maybe delivery.</think>billing", "", 1],
  ["contains", "<think>Not billing.</think>delivery", "", 0],
  ["rubric:Is polite", "Thanks!", '<think>{"pass":false,"score":0}</think>{"pass":true,"score":1}', 1],
  [
    "rubric:Is polite",
    "Go away.",
    { text: '<think>The form is {"pass":true,"score":1}', finishReason: "length" },
    "error",
  ],
] as const)("%s reads no reasoning in %j or in the grade %j", async (scorer, reply, grade, outcome) => {
  const model = scriptedModel(({ messages }) => (messages[0]?.content.startsWith("You grade") ? grade : reply));
  const whetstone = await createWhetstone({ model, db: join(tempFolder(), "w.db") });
  onTestFinished(() => whetstone.close());
  const evaluation = whetstone.evaluate(prompt, { data: people(2, { expected: "billing" }), scorer });
  if (outcome === "error") await expect(evaluation).rejects.toThrow("The judge gave no grade");
  else expect(await evaluation).toMatchObject({ score: outcome, errors: 0 });
});

test("improve plans for the judge calls of assertions, those of a given holdout included", async () => {
  const { whetstone } = await open();
  const plan = (cell: string) =>
    whetstone.estimate(prompt, {
      name: "greet",
      data: people(60, { __expected: "Hello" }),
      holdout: people(100, { __expected: cell }).slice(60),
    });
  const [plain, judged] = [await plan("Hello"), await plan("grade:Is warm")];
  expect([plain.calls.proof, judged.calls.proof]).toEqual([80, 160]);
});

test.each([
  [{ data: people(2, { __expected: "python:True" }) }, '"python"'],
  [{ data: people(2, { __expected: "similar:Hi" }) }, "--embedder"],
  [{ data: people(2, { expected: "Hi" }), scorer: "embedding" }, "--embedder"],
  [{ data: people(2, {}), scorer: "tool-calls:tools" }, '"tools" for the scorer'],
  [{ data: people(2, {}), scorer: "tool-calls:name" }, 'answer column "name"'],
])("%j is refused before a call", async (options, message) => {
  const { whetstone, model } = await open();
  await expect(whetstone.evaluate(prompt, options)).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

test("a judge's unusable reply is asked for again in the next run", async () => {
  const { whetstone } = await open();
  let asked = 0;
  const judge = scriptedModel(() => (++asked === 1 ? "{}" : '{"pass": true}'), "judge");
  const run = () => whetstone.evaluate(prompt, { data: people(3, {}), scorer: "rubric:Is warm", judge });
  expect([await run(), await run()]).toMatchObject([{ errors: 1 }, { errors: 0, calls: 1 }]);
});
