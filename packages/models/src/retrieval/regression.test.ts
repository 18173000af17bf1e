import { createRenderer, definePrompt } from "@x/core";
import { expect, test } from "vitest";
import { fitRegression } from "./regression.js";
import { retrieverLookup } from "./retriever-lookup.js";

test("the regression finds the chances that the rows have", async () => {
  const answers = Array.from({ length: 400 }, (_, at) => (at < 150 || at >= 380 ? "a" : "b"));
  const rows = answers.map((_, at) => ({ places: [Number(at >= 200)], values: [1] }));
  const predict = await fitRegression(rows, answers, 2);
  const chances = [
    [1, 0],
    [0, 1],
  ].map((values) => Math.exp(predict({ values }).get("a") ?? 0));
  expect(chances).toEqual([expect.closeTo(0.75, 1.5), expect.closeTo(0.1, 1.5)]);
});

test("a shortlist has the labels that the examples make likeliest, and those that no example has", async () => {
  const pool = ["red apple", "red pear", "green apple", "blue sky"].map((text) => ({
    input: { text },
    output: text.split(" ")[0] ?? "",
  }));
  const examples = { pool, nearest: { retriever: "lexical", count: 1, shortlist: 2 } };
  const prompt = definePrompt({
    template: "{{text}}",
    examples,
    settings: { labels: ["blue", "green", "other", "red"] },
  });
  const { settings: { labels, labelBias = {} } = {} } = await (
    await createRenderer(prompt, { retrievers: retrieverLookup() })
  )({ text: "green apple" });
  expect(labels).toEqual(["green", "red", "other"]);
  expect(labelBias.green).toBeGreaterThan(labelBias.red ?? 0);
  expect(labelBias.other).toBe(labelBias.red);
  const heavier = definePrompt({ ...prompt, examples: { pool, nearest: { ...examples.nearest, weight: 30 } } });
  const request = await (await createRenderer(heavier, { retrievers: retrieverLookup() }))({ text: "green apple" });
  expect((request.settings?.labelBias?.red ?? 0) / 10).toBeCloseTo(labelBias.red ?? 0, 1);
  expect(() => definePrompt({ template: "{{text}}", examples })).toThrow("needs the labels");
});
