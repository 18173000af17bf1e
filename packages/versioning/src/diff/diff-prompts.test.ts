import { definePrompt, hashOf, type PromptFields } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyPrompt } from "../../../../tooling/testing/any-prompt.js";
import { diffPrompts } from "../index.js";

const diff = (a: PromptFields, b: PromptFields) =>
  diffPrompts(definePrompt({ template: "{{text}}", ...a }), definePrompt({ template: "{{text}}", ...b }));
const pool = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => ({ input: { text: `row ${from + at}` }, output: "yes" }));

test("shows a change with three lines around it, under its section", () => {
  expect(diff({ system: "1\n2\n3\n4\n5\n6" }, { system: "1\n2\n3\n4\n5\nsix" }).split("\n")).toEqual([
    "@@ system @@",
    ...["   3", "   4", "   5", "-  6", "+  six", " [user]", "   {{text}}"],
  ]);
});

test.each<[PromptFields, string]>([
  [{ settings: { temperature: 0 } }, "+  temperature: 0"],
  [{ tools: [{ name: "refund", parameters: {} }] }, "+  - name: refund"],
  [{ outputSchema: {} }, "+[outputSchema]"],
  [{ syntax: "single" }, "+[syntax single]"],
  [{ template: "{{text}} " }, "+  {{text}} ¶"],
  [{ template: "{{text}}\x1b[2J" }, "+  {{text}}\\u001b[2J"],
  [{ examples: pool(0, 1) }, '+  {"text":"row 0"} → "yes"'],
])("shows %j", (change, line) => {
  expect(diff({}, change).split("\n")).toContain(line);
});

test("summarises a large pool", () => {
  const nearest = { retriever: "lexical", count: 4 };
  const lines = diff({ examples: pool(0, 5000) }, { examples: { pool: pool(1000, 8000), nearest } }).split("\n");
  expect(lines).toHaveLength(11);
  expect(lines).toContain('+[examples] 7000 in the pool, the nearest 4 by "lexical" shown');
  expect(lines).toContain("-  … and 997 more (1000 removed)");
  expect(lines).toContain("+  … and 2997 more (3000 added)");
});

test("notices examples that only changed places", () => {
  expect(diff({ examples: pool(0, 3) }, { examples: pool(0, 3).reverse() })).toContain("different order");
});

test("shows a long text that is beyond the search as replaced", () => {
  const lines = Array.from({ length: 1500 }, (_, at) => `line ${at}`);
  const shown = diff({ system: lines.join("\n") }, { system: lines.toReversed().join("\n") });
  expect(shown).toContain("-  line 700\n");
  expect(shown).toContain("+  line 700\n");
});

test("is empty exactly when the prompts are equal, whichever field differs", () => {
  const field = fc.constantFrom("sections", "examples", "settings", "tools", "outputSchema");
  fc.assert(
    fc.property(anyPrompt, anyPrompt, field, (a, other, key) => {
      const b = definePrompt({ ...a, [key]: other[key] });
      expect(diffPrompts(a, b) === "").toBe(hashOf(a) === hashOf(b));
      expect(diffPrompts(a, structuredClone(a))).toBe("");
    }),
  );
});
