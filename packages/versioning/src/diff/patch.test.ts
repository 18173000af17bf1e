import { definePrompt, hashOf } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyPrompt } from "../../../../tooling/testing/any-prompt.js";
import { createRegistry } from "../registry.js";
import { applyEdits, type DiffOptions, textDiffer } from "./diff-text.js";
import { freshEffort } from "./hunks.js";
import { applyPatch, createPatch } from "./patch.js";

function diffText(a: string, b: string, options: DiffOptions = {}) {
  const effort = freshEffort();
  return { edits: textDiffer(options, effort)(a, b), coarse: effort.coarse };
}

const unit = fc.constantFrom("line", "word", "character");
const text = fc.string({
  unit: fc.constantFrom("a", "b", "ab ", " ", "\n", "\r\n", "😀", "😁", "語", "\ud800"),
  maxLength: 40,
});

test("a text diff applied gives the target", () => {
  fc.assert(
    fc.property(text, text, unit, (a, b, by) => {
      const { edits, coarse } = diffText(a, b, { by });
      expect([applyEdits(a, edits), coarse, edits.length === 0]).toEqual([b, false, a === b]);
    }),
    { numRuns: 2000 },
  );
});

test("a patch applied gives the target, also after a trip through JSON", () => {
  fc.assert(
    fc.property(anyPrompt, anyPrompt, unit, (a, b, by) => {
      expect(hashOf(applyPatch(a, JSON.parse(JSON.stringify(createPatch(a, b, { by })))))).toBe(hashOf(b));
    }),
    { numRuns: 200 },
  );
});

test("ids do not depend on the order of keys", async () => {
  const reversed = (_: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).reverse())
      : value;
  await fc.assert(
    fc.asyncProperty(anyPrompt, async (prompt) => {
      const other = JSON.parse(JSON.stringify(prompt), reversed);
      expect(Object.keys(other)).not.toEqual(Object.keys(prompt));
      expect((await createRegistry().commit("p", other)).id).toBe((await createRegistry().commit("p", prompt)).id);
    }),
    { numRuns: 40 },
  );
});

test.each([
  ["line", { at: 5, remove: "Be brief 😀\n", insert: "Be briefer 😀\n" }],
  ["word", { at: 8, remove: "brief", insert: "briefer" }],
  ["character", { at: 13, remove: "", insert: "er" }],
] as const)("an edit by %s is no larger than its unit", (by, edit) => {
  expect(diffText("Rule\nBe brief 😀\n", "Rule\nBe briefer 😀\n", { by }).edits).toEqual([edit]);
});

test("huge texts give a coarse diff that still applies, and a fine one where they are close", () => {
  const lines = Array.from({ length: 30_000 }, (_, at) => `line ${at}\n`);
  const [a, b] = [lines.join(""), lines.toReversed().join("")];
  const { edits, coarse } = diffText(a, b, { by: "character" });
  expect([coarse, applyEdits(a, edits) === b]).toEqual([true, true]);
  expect(diffText(a, a.replaceAll("0\n", "0!\n"), { by: "word" })).toMatchObject({
    coarse: false,
    edits: { length: 3000 },
  });
});

test("a diff is refused by another text, and a damaged patch by its own", () => {
  const [a, b] = [definePrompt("one"), definePrompt("two")];
  expect(() => applyEdits("uno", diffText("one", "two").edits)).toThrow("does not fit");
  expect(() => applyPatch(b, createPatch(a, b))).toThrow("another prompt");
  const changes = [{ kind: "value", path: ["__proto__", "polluted"], after: 1 }] as const;
  expect(() => applyPatch(a, { ...createPatch(a, b), changes })).toThrow("damaged");
  expect({}).not.toHaveProperty("polluted");
});
