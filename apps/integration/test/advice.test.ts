import { scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { createWhetstone } from "../src/index.js";

async function setUp(answer: Parameters<typeof scriptedModel>[0] = () => "billing") {
  const whetstone = await createWhetstone({ db: ":memory:", model: scriptedModel(answer), embedder: "none" });
  onTestFinished(() => whetstone.close());
  return whetstone;
}
const rowsOf = (...answers: unknown[]) => answers.map((expected, n) => ({ text: `ticket-${n}`, expected }));

test("a right answer that the labels or the schema rule out is named", async () => {
  const whetstone = await setUp();
  const warned = async (prompt: object, data: Record<string, unknown>[]) =>
    (await whetstone.evaluate({ template: "{{text}}", ...prompt }, { data })).warnings.filter((each) =>
      each.includes("cannot give"),
    );
  const settings = { labels: ["billing", "sales"] };
  expect(await warned({ settings }, rowsOf("Billing", "sales"))).toEqual([]);
  expect(await warned({ settings }, rowsOf("billing", "sale"))).toEqual([
    expect.stringMatching(/1 row.*row 2: "sale" is not/),
  ]);

  const schema = (type: unknown) => ({ outputSchema: { type: "object", properties: { title: { type } } } });
  const data = rowsOf({ title: "null" }, { title: 1 }, { title: null });
  expect(await warned(schema(["string", "null"]), data)).toEqual([]);
  expect(await warned(schema("string"), data)).toEqual([expect.stringMatching(/1 row.*row 3: .*no null for "title"/)]);
});

test("after a rollback, scoring a bare name says that applications get another version", async () => {
  const whetstone = await setUp();
  for (const text of ["Old {{text}}", "New {{text}}"]) {
    await whetstone.commit("p", text);
    await whetstone.promote("p");
  }
  const warnings = async (ref: string) => (await whetstone.evaluate(ref, { data: rowsOf("billing") })).warnings;
  expect(await warnings("p")).toEqual([]);
  await whetstone.rollback("p");
  expect(await warnings("p")).toEqual([expect.stringContaining("p@production")]);
  expect(await warnings("p@2")).toEqual([]);
  expect((await whetstone.startRollout("p", "p@2")).candidate.number).toBe(2);
});

test("an unchanged prompt is within a margin on few rows, and a changed one with the same answers is not", async () => {
  const whetstone = await setUp();
  const options = { data: rowsOf("billing", "sales", "billing"), margin: 0.03, failOn: ["not-within-margin"] };
  const compare = (template: string) => whetstone.compare({ template: "{{text}}" }, { template }, options);
  const [same, changed] = [await compare("{{text}}"), await compare("Route {{text}}")];
  expect([same.noWorse, same.interval, Boolean(same.gates?.[0]?.failure)]).toEqual([true, [0, 0], false]);
  expect([changed.noWorse, Boolean(changed.gates?.[0]?.failure)]).toEqual([false, true]);
});
