import { definePrompt, type Prompt, scriptedModel } from "@x/core";
import { type RowResult, rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { labelledRows, labelOf, rowAskedAbout } from "../../../../../tooling/testing/simulated.js";
import { optimize, type SectionHintsOptions, sectionHints } from "../../index.js";
import { builtInCategories, rankFailures } from "./categories.js";

const bind = (records: Record<string, string>[]) => rowsOf(tableOf(records), { variables: ["text"] });
const [train, validation] = [bind(labelledRows(60)), bind(labelledRows(40, 60))];
const withSections = (...names: string[]) =>
  definePrompt({
    sections: [
      ...names.map((name) => ({ role: "system" as const, name, content: "Do well." })),
      { role: "user", content: "{{text}}", frozen: true },
    ],
  });

/** Wordy on two rows in three unless told not to be, and off the list on the third. */
const model = scriptedModel((request) => {
  const row = rowAskedAbout(request) ?? 0;
  if (row % 3 === 0) return "pink";
  return request.messages[0]?.content.includes("answer alone") ? labelOf(row) : `I think ${labelOf(row)}.`;
});
async function run(prompt: Prompt, options?: SectionHintsOptions) {
  const found = await optimize(prompt, {
    model,
    train,
    validation,
    optimizer: sectionHints(options),
    budget: { calls: 200 },
  });
  return { ...found, origins: found.history.slice(1).map(({ origin }) => origin.replace("section-hints: ", "")) };
}

test("a section takes only what concerns it, an unscoped one the rest, and no hint comes twice", async () => {
  const found = await run(withSections("notes", "tools", "style"));
  expect(found.origins).toEqual(["all sections", 'verbosity in "style"', 'unknown-label in "notes"']);
  expect(JSON.stringify(found.prompt).match(/answer alone|allowed labels/g)).toEqual([
    "allowed labels",
    "answer alone",
  ]);
  expect((await run(found.prompt)).warnings.join()).toMatch(/no new hint/);
});

test("failures outside a scope are dropped before the ranking", async () => {
  expect((await run(withSections("notes"), { hintsPerSection: 1 })).origins).toEqual(['verbosity in "notes"']);
  const categories = [{ name: "pink", hint: "Never say pink.", matches: ({ output }: RowResult) => output === "pink" }];
  const found = await run(withSections("notes"), {
    hintsPerSection: 1,
    categories,
    scopes: { notes: ["pink"], gone: [] },
  });
  expect(found.origins).toEqual(['pink in "notes"']);
  expect(found.warnings.join()).toMatch(/"gone", which is no section/);
  expect(() => sectionHints({ scopes: { notes: ["pink"] } })).toThrow(/no failure category "pink"/);
});

test.each<[string, Partial<RowResult>, string[]]>([
  ["42", { output: "142" }, ["wrong-number"]],
  ["红色", { output: "答案是红色的" }, ["verbosity"]],
  ['{"a":1}', { output: "{a:1}" }, ["invalid-json"]],
  ["x", { output: " " }, ["no-answer"]],
  ["x", { output: "y", trace: [{ tool: "a", error: "Down" }, { tool: "a" }] }, ["tool-error", "repeated-call"]],
  ["x", { score: undefined }, []],
])("sorts the answer to %s, %j", (expected, result, names) => {
  const results = bind([{ text: "t", expected }]).map((row) => ({ row, score: 0, ...result }));
  expect(rankFailures(results, builtInCategories([])).map(({ name }) => name)).toEqual(names);
});
