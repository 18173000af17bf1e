import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, scriptedModel } from "@x/core";
import { parse } from "csv-parse/sync";
import { DomUtils, parseDocument } from "htmlparser2";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { checkReportPath, compareEvaluations, createGates, evaluate, rowsOf, tableOf, writeReport } from "../index.js";

const awkward = ["=1+1", " @all", '</failure>&"\u0001', "a | b\n`c` ![x](y) </details>", "-3"];
const rows = rowsOf(tableOf(awkward.map((text) => ({ text, expected: "ok", score: 7 }))), { variables: ["text"] });
const run = (answer: (text: string) => string) =>
  evaluate(definePrompt("{{text}}"), {
    rows,
    model: scriptedModel(({ messages }) => answer(messages[0]?.content ?? "")),
  });
const [right, echoed] = [await run(() => "ok"), await run((text) => text)];
const comparison = compareEvaluations(right, echoed);

async function written(name: string, result: Parameters<typeof writeReport>[1]): Promise<string> {
  const path = join(tempFolder(), name);
  await writeReport(path, result, { gates: createGates(["below:50%"], { comparing: false })(result) });
  return readFileSync(path, "utf8");
}

test("no CSV cell is a formula, and the data's columns are kept", async () => {
  const records = parse<Record<string, string>>(await written("r.csv", echoed), { bom: true, columns: true });
  expect(records.map((record) => record.output)).toEqual(["'=1+1", "' @all", ...awkward.slice(2)]);
  expect(records[0]).toMatchObject({ text: "'=1+1", data_score: "7", score: "0" });
});

test("JSON holds every row as it was", async () => {
  const { results, gates } = JSON.parse(await written("r.json", comparison));
  expect(results.map((each: { candidate: { output: string } }) => each.candidate.output)).toEqual(awkward);
  expect(gates).toEqual([{ condition: "below:50%", failure: "The score is 0.0%, below 50.0%." }]);
});

test("JUnit has a test for each row and gate, and no text breaks out", async () => {
  const xml = await written("r.xml", comparison);
  const failures = DomUtils.getElementsByTagName("failure", parseDocument(xml, { xmlMode: true }));
  expect(xml).toContain('tests="6" failures="6" errors="0"');
  expect(DomUtils.textContent(failures[3] ?? [])).toContain('Candidate: </failure>&"\uFFFD');
  expect(await written("r.xml", right)).not.toContain("<failure");
});

test.each([echoed, comparison])("in Markdown, users' text stands only in code spans", async (result) => {
  const markdown = await written("r.md", result);
  expect(markdown).toContain("`a ¦ b ˋcˋ ![x](y) </details>`");
  expect(markdown.replace(/`[^`\n|]*`/g, "")).not.toMatch(/@all|!\[|`|<\/failure/);
});

test("gates", async () => {
  const failing = (conditions: string[], result: Parameters<typeof writeReport>[1]) =>
    createGates(conditions, { comparing: true, margin: 0.1 })(result).flatMap((gate) =>
      gate.failure ? gate.condition : [],
    );
  const all = ["worse", "not-better", "not-within-margin", "errors", "below:1"];
  expect(failing(all, compareEvaluations(right, right, { margin: 0.9 }))).toEqual(["not-better"]);
  expect(failing(all, { ...comparison, verdict: "worse" })).toEqual(all.filter((each) => each !== "errors"));
  expect(failing(["errors", "below:0.5"], { ...right, errors: 2 })).toEqual(["errors", "below:0.5"]);
  for (const bad of ["worse", "below:90", "below:", ""]) {
    expect(() => createGates([bad], { comparing: false })).toThrow(/Choose from: errors/);
  }
  expect(() => createGates(["not-within-margin"], { comparing: true })).toThrow(/--margin/);
});

test.each([
  ["r.txt", /no format/],
  ["absent/r.csv", /folder does not exist/],
  ["folder.csv", /not an ordinary file/],
  ["link.csv", /would overwrite/],
])("the path %s is refused", async (name, message) => {
  const folder = tempFolder({ "data.csv": "x", "folder.csv/x": "" });
  symlinkSync(join(folder, "data.csv"), join(folder, "link.csv"));
  await expect(checkReportPath(join(folder, name), { keep: [join(folder, "data.csv")] })).rejects.toThrow(message);
});
