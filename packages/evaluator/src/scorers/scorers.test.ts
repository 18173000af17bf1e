import { join } from "node:path";
import type { Embedder } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { blend } from "./blend.js";
import { jsonSchemaMatch } from "./json.js";
import { scorerNamed } from "./named.js";
import type { ScorerInput } from "./scorer.js";

const vectors: Record<string, number[]> = { east: [1, 0], northeast: [1, 1], west: [-1, 0], zero: [0, 0] };
const embedder = (): Embedder => ({
  id: "scripted:compass",
  embed: async (texts) => texts.map((text) => Float32Array.from(vectors[text] ?? [])),
});

async function score(spec: string, output: string, expected = "", more: Partial<ScorerInput> = {}) {
  return (await scorerNamed(spec, { embedder }))({ output, expected, input: {}, columns: {}, ...more });
}

test.each([
  ["exact", ' "Billing." ', "billing", 1],
  ["exact", "مُحَمَّـد ٢٠٢٤", "محمد 2024", 1],
  ["exact", "ano", "año", 0],
  ["exact", "「北京」。", "北京", 1],
  ["contains", "It is not so", "no", 0],
  ["contains", "It is 4.5", "4", 0],
  ["contains", "No, it is 4.", "4", 1],
  ["contains", "首都是北京市", "北京", 1],
  ["contains", "وَالقاهرة", "القاهرة", 1],
  ["contains:Good Day", "a good  day!", "", 1],
  ["regex:^\\p{Script=Han}+$", "你好", "", 1],
  ["regex:/^yes(?!terday)/i", "Yesterday", "", 0],
  ["regex:\\d\\-\\d|x", "1-2", "", 1],
  ["regex", "ab", "^a.$", 1],
  ["number", "First 3, then -$1,200.50.", "-1200.5", 1],
  ["number", "الجواب ١٬٢٣٤٫٥", "1234.5", 1],
  ["number", "答案是１２，300", "300", 1],
  ["number", "50 m²", "50", 1],
  ["number", "0.0000001", "1e-7", 1],
  ["number", "9007199254740993", "9007199254740992", 0],
  ["number", "none", "0", 0],
  ["number:0.01", "1.01", "1", 1],
  ["number:0.01", "1.011", "1", 0],
  ["number:2%", "-204", "-200", 1],
  ["number:2%", "205", "200", 0],
  ["f1", "a a b", "a c", 0.4],
  ["f1", "我喜欢北京", "我喜欢上海", 2 / 3],
  ["f1", "ذَهَبَ الولدُ", "ذهب الرجل", 0.5],
  ["f1", "-", "+", 0],
  ["jaccard", "a a b", "a c", 1 / 3],
  ["levenshtein", "Kitten", "sitting", 4 / 7],
  ["levenshtein", "𠮷野家", "吉野家", 2 / 3],
  ["keywords", "the red car and more", "red bus", 0.5],
  ["keywords:退款，credit card, cat", "Credit card category 退款了", "", 2 / 3],
  ["embedding", "northeast", "east", Math.SQRT1_2],
  ["embedding", "west", "east", 0],
  ["json", " [1] ", "", 1],
  ["json", "```json\n{}\n```", "", 1],
  ["json", "Here it is:\n```json\n{}\n```", "", 0],
  ["after:answer is | exact", "The answer is 1? No, the Answer is: **(B)**.\nDone", "(B)", 1],
  ["after:答案是 | number", "3", "3", 0],
  ["match:\\((\\w)\\) | exact", "(A) or (C)", "c", 1],
  ["tag:a | field:x.y | number", '<a>Here: {"x": {"y": 7, "z": "}"}}</a> 8', "7", 1],
  ["line:last | exact", "Thinking\r\nyes\r\n", "yes", 1],
  ["3*f1 + exact", "a b", "a c", 0.375],
  ["0.1*contains:a + 0.7*contains:b + 0.2*json >= 0.8", "a b", "", 1],
  ["f1 >= 0.6", "a b", "a c", 0],
  ["contains:\"1 + 2\" + regex:'a | b'", "1 + 2 a ", "", 1],
])("%s scores %j against %j", async (spec, output, expected, wanted) => {
  const result = await score(spec, output, expected);
  expect(result.score).toBeCloseTo(wanted, 6);
  if (wanted < 1) expect(result.reason).toMatch(/\w+ \w+/);
});

test.each([
  ["", "lacks a name"],
  ["f2", "Choose one of: exact,"],
  ["exact:x", "takes no argument"],
  ["rubric", "needs an argument"],
  ["rubric:", "lacks a name or an argument"],
  ["rubric:Adds 1 + 2", "needs quotes"],
  ["number:abc", "no tolerance"],
  ["number:-1", "0 or more"],
  ["regex:(", "Invalid regular expression"],
  ["keywords:a,,b", "blank"],
  ["f1 >= 80", "from 0 to 1"],
  ["f1 >= 0.5 + exact", "nothing more"],
  ["0*f1", "not all 0"],
  ["f1 | exact", "no step"],
  ["f1 + line:last | exact", "step after"],
  ["mine.ts", "no scorer"],
  ["json-schema:absent.json", "no such file"],
])("%j is refused", async (spec, message) => {
  await expect(scorerNamed(spec)).rejects.toThrow(message);
});

test("an id tells every setting apart, and a blend needs what its parts need", async () => {
  const specs = [
    "number",
    "number:1",
    "number:1%",
    "regex:a",
    "regex:/a/i",
    "rubric:a",
    "rubric:b",
    "f1",
    "f1 >= 0.5",
    "f1 + json",
    "2*f1 + json",
    "line:last | f1",
    "line:first | f1",
  ];
  const ids = await Promise.all(specs.map(async (spec) => (await scorerNamed(spec)).id));
  expect(new Set(ids).size).toBe(specs.length);
  const { calls, needsExpected, answerColumns } = await scorerNamed("tag:a | rubric:a + rubric:b + tool-calls:tools");
  expect([calls, needsExpected, answerColumns]).toEqual([2, false, ["tools"]]);
});

test("any text scores 1 against itself, and from 0 to 1 against any other", async () => {
  const text = fc.string({ unit: "grapheme", minLength: 1 });
  const spec = fc.constantFrom("exact", "f1", "jaccard", "levenshtein");
  await fc.assert(
    fc.asyncProperty(spec, text, text, async (name, a, b) => {
      expect((await score(name, a, a)).score).toBe(1);
      expect(Math.abs((await score(name, a, b)).score - 0.5)).toBeLessThanOrEqual(0.5);
    }),
  );
});

test("what cannot be scored is an error, not a zero", async () => {
  await expect(score("regex", `${"a".repeat(60)}!`, "^(a+)+$")).rejects.toMatchObject({ code: "INVALID_DATA" });
  await expect(score("levenshtein", "a".repeat(40_000), "b".repeat(40_000))).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
  });
  await expect(score("field:a | json", "{".repeat(100_000))).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  await expect(score("embedding", "zero", "east")).rejects.toMatchObject({ code: "SCORER_FAILED" });
  const wild = blend([{ scorer: () => ({ score: 2 }) }, { scorer: () => ({ score: 0 }) }]);
  await expect(wild({ output: "", expected: "", input: {}, columns: {} })).rejects.toThrow('returned {"score":2}');
});

test("a schema's faults are named, and a misspelt schema is refused", async () => {
  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    properties: { to: { format: "email" } },
    additionalProperties: false,
  };
  const spec = `json-schema:${join(tempFolder({ "s.json": JSON.stringify(schema) }), "s.json")}`;
  expect(await score(spec, '{"to": "a@example.com"}')).toEqual({ score: 1 });
  expect((await score(spec, '{"to": "a", "cc": 1}')).reason).toMatch(/cc: No such field.*to: It must match format/);
  await expect(jsonSchemaMatch({ requierd: ["a"] })).rejects.toThrow("requierd");
});

test.each([
  ["search, book", 1],
  ["book, search", 0.5],
  ["search", 0.5],
  ["[]", 0],
  ['[{"name": "search", "arguments": {"q": "tea"}}, "book"]', 1],
  ['[{"name": "search", "arguments": {"q": "rice"}}, "book"]', 0.5],
  [[{ type: "function", function: { name: "search", arguments: '{"limit": 2}' } }, "book"], 1],
])("the expected tool calls %j score %d", async (cell, wanted) => {
  const toolCalls = [
    { id: "1", name: "search", arguments: { q: "tea", limit: 2 } },
    { id: "2", name: "book", arguments: {} },
  ];
  expect((await score("tool-calls:tools", "", "", { toolCalls, columns: { Tools: cell } })).score).toBe(wanted);
});

test.each(["[{", '{"name": "a", "args": {}}', "call the search tool", ""])(
  "%j is no list of tool calls",
  async (cell) => {
    await expect(score("tool-calls", "", cell)).rejects.toMatchObject({ code: "INVALID_DATA" });
  },
);

test("a rubric's file gives one scorer, however it was saved", async () => {
  const texts = ["Brief.\nPolite.", "Brief.\r\nPolite.\r\n", "```\nBrief.\nPolite.\n```"];
  for (const text of texts) {
    const scorer = await scorerNamed(`rubric-file:${join(tempFolder({ "r.txt": text }), "r.txt")}`);
    expect(scorer.id).toBe("rubric:Brief.\nPolite.");
  }
});
