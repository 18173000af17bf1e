import { definePrompt, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import {
  contextPrecision,
  contextRecall,
  evaluate,
  factuality,
  faithfulness,
  rowsOf,
  rubricJudge,
  type Scorer,
  tableOf,
} from "../index.js";

/** A scripted judge, for which each word is a claim, and holds if the source or the reference has it. */
const wordJudge = () =>
  scriptedModel(({ messages }) => {
    const all = messages.at(-1)?.content ?? "";
    const inside = (tag: string) =>
      Array.from(all.matchAll(new RegExp(`<(${tag}-\\w+)>\\s*(.*?)\\s*</\\1>`, "gs")), (match) => match[2] ?? "");
    if (all.includes("List the claims")) return JSON.stringify({ claims: inside("text")[0]?.match(/[a-z]+/g) ?? [] });
    const source = inside("(?:source|reference)").join(" ").split(/\s+/);
    return JSON.stringify({ verdicts: inside("item\\d+").map((item) => source.includes(item)) });
  });
const score = (scorer: Scorer, output: string, expected: string, context: string[], judge = wordJudge()) =>
  scorer({ output, expected, context, input: { q: "?" }, columns: {}, judge });

test("faithfulness is the share of supported claims, and saying nothing earns nothing", async () => {
  expect(await score(faithfulness(), "a b c d", "", ["a b", "c"])).toEqual({
    score: 0.75,
    reason: 'The context does not support: "d".',
  });
  expect((await score(faithfulness(), "...", "", ["a"])).score).toBe(0);
  expect((await score(faithfulness(), "a", "", [])).score).toBe(0);
});

test("context recall and precision judge the retrieval", async () => {
  expect((await score(contextRecall(), "", "a b", ["a", "x"])).score).toBe(0.5);
  expect((await score(contextPrecision(), "", "a b", ["x", "a", "y", "b"])).score).toBe(0.5);
  expect((await score(contextPrecision(), "", "a b", ["a", "b", "x"])).score).toBe(1);
});

test("factuality is F1 over claims", async () => {
  expect(await score(factuality(), "a x", "a b c d", [])).toMatchObject({
    score: 1 / 3,
    scores: { precision: 0.5, recall: 0.25 },
  });
});

test.each(['{"claims": ["a", "b"], "verdicts": [true]}', '{"claims": ["a"], "verdicts": ["yes"]}', "Sure."])(
  "the judge's reply %s is an error, not a score",
  async (reply) => {
    await expect(
      score(
        faithfulness(),
        "a b",
        "",
        ["a"],
        scriptedModel(() => reply),
      ),
    ).rejects.toMatchObject({ code: "SCORER_FAILED" });
  },
);

test("the context is the task's before the row's, and a judge sees it with the trace", async () => {
  const rows = rowsOf(tableOf([{ q: "?", context: '["stale"]', expected: "x" }]), { variables: ["q"] });
  const options = { rows, model: scriptedModel(() => "fresh"), judge: wordJudge(), scorer: faithfulness() };
  const task = () => ({ output: "fresh", context: [{ text: "fresh" }], trace: [{ tool: "look_up" }] });
  const prompt = definePrompt("{{q}}");
  expect([(await evaluate(prompt, options)).score, (await evaluate(prompt, { ...options, task })).score]).toEqual([
    0, 1,
  ]);

  const judge = scriptedModel(() => '{"pass": true, "score": 1}');
  await evaluate(prompt, { ...options, task, judge, scorer: rubricJudge("Is kind") });
  expect(judge.requests[0]?.messages.at(-1)?.content).toMatch(/<context-.*fresh.*look_up/s);
});
