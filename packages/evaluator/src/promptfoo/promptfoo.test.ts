import { join } from "node:path";
import { type Embedder, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { publicData, tempFolder } from "../../../../tooling/testing/files.js";
import { readTable } from "../data/read-table.js";
import { type Table, tableOf } from "../data/table.js";
import { rowsOf } from "../row.js";
import { amount } from "./assertion.js";
import { assertionScorer } from "./assertion-scorer.js";

// The cosine between "near" and any other text is 0.78.
const embedder = (): Embedder => ({
  id: "scripted:pair",
  embed: async (texts) => texts.map((text) => Float32Array.from(text === "near" ? [0.78, 0.6258] : [1, 0])),
});
const judge = scriptedModel(() => '{"pass": true, "score": 0.6}');

async function scores(table: Table, output: string): Promise<number[]> {
  const scorer = await assertionScorer([table], { embedder });
  const answer = { output, expected: "", input: {}, judge, latencyMs: 100, cost: 0.01 };
  return Promise.all(table.records.map(async ({ values }) => (await scorer({ ...answer, columns: values })).score));
}

const read = (files: Record<string, string>) => readTable(join(tempFolder(files), Object.keys(files)[0] ?? ""));

test.each([
  ["Paris", "Paris", "paris"],
  ["Note: a", "Note: a", "a"],
  ["equals: a ", "a", "a "],
  ["contains:{{city}}", "In Rome", "In rome"],
  ["not-icontains:SORRY", "Yes", "Sorry"],
  ['contains-any:"a, b",c', "a, b", "a b"],
  ["contains-all: a , b", "ba", "a"],
  ["starts-with:Hi", "Hi!", " Hi"],
  ["regex:^(?!no)\\w+$", "yes", "nope"],
  ["is-json", "1", "{a: 1}"],
  ["is-json:required: [a]", '{"a": 1}', "{}"],
  ["not-is-json:required: [a]", "{}", '{"a": 1}'],
  ["contains-json", "See {a: 1}.", "See [1]."],
  ['contains-json:{"required": ["b"]}', '{"a": 1} {"b": 1}', '{"a": {"b": 1}}'],
  ["levenshtein(1):cat", "cut", "cute"],
  ["levenshtein:cat", "cat", "cut"],
  ["similar:x", "same", "near"],
  [{ type: "levenshtein", value: "cat" }, "catfishy", "catfishes"],
  [{ type: "equals", value: { a: 1, b: 2 } }, '{"b":2,"a":1}', "a"],
  [{ type: "contains", value: 0 }, "10", "1"],
])("%j passes %j and fails %j", async (cell, good, bad) => {
  const table = tableOf([{ city: "Rome", __expected: cell }]);
  expect([await scores(table, good), await scores(table, bad)]).toEqual([[1], [0]]);
});

test.each([
  ["latency(100)", "latency(99)"],
  ["cost(0.01)", "not-cost(0.01)"],
  ["grade:Is kind", "not-llm-rubric:Is kind"],
  [
    { type: "llm-rubric", value: "Is kind", threshold: 0.6 },
    { type: "llm-rubric", value: "Is kind", threshold: 0.7 },
  ],
  [{ type: "similar", value: "x" }, "similar(0.79):x"],
  [{ type: "equals", value: "x", weight: 0 }, "x"],
])("an answer passes %j and fails %j", async (met, unmet) => {
  expect(await scores(tableOf([{ __expected: met }, { __expected: unmet }]), "near")).toEqual([1, 0]);
});

test.each([
  ["fn:process.exit(1)", '"javascript" is refused'],
  ["eval:1", '"javascript" is refused'],
  ["not-javascript:true", '"not-javascript" is refused'],
  ["python:True", '"python" is refused'],
  ["file://check.js", '"javascript" is refused'],
  ["contains:file://check.py", '"file://" is refused'],
  ["rouge-n(0.5):a", '"rouge-n" is not supported'],
  ["similar:dot:a", '"similar:dot" is not supported'],
  ["equals:{{ 7*7 }}", "Nunjucks"],
  ["equals:{{absent}}", '"absent"'],
  ["contains", "needs a text"],
  ['contains-any:"a', "not closed"],
  ["regex:(", "Invalid regular expression"],
  [{ type: "assert-set", assert: [{ type: "python", value: "True" }] }, '"python" is refused'],
  [{ type: "equals", value: "a", transform: "output.trim()" }, '"transform" is refused'],
  [{ type: "cost" }, "needs a threshold"],
])("%j is refused with its place", async (cell, message) => {
  const refused = assertionScorer([tableOf([{ __expected: "a" }, { __expected: cell }])]);
  await expect(refused).rejects.toThrow(message);
  await expect(refused).rejects.toMatchObject({ place: { row: 2, field: "__expected" } });
});

test("a CSV file may repeat its assertion column, and set a threshold", async () => {
  const table = await read({
    "t.csv":
      "q,__expected,__expected,__threshold\n1,contains:a,contains:b,\n2,contains:a,contains:b,0.5\n3,,grade:x,\n4,,,\n",
  });
  expect(await scores(table, "a")).toEqual([0, 1, 1, 1]);
  const warnings: string[] = [];
  expect((await assertionScorer([table], { onWarning: (warning) => warnings.push(warning) })).calls).toBe(1);
  expect(warnings).toEqual(["1 of the 4 rows have no assertion, so any answer passes them."]);
});

test("a configuration's defaults, references and lists of values apply to its tests", async () => {
  const table = await read({
    "c.yaml": `
prompts: [x]
assertionTemplates: { short: { type: regex, value: "^.{0,5}$" } }
defaultTest: { vars: { tone: dry }, assert: [{ $ref: "#/assertionTemplates/short" }] }
tests:
  - { vars: { q: [a, b] }, assert: [{ type: contains, value: "{{q}}" }] }
  - { vars: { q: c, tone: warm }, threshold: 0.7, assert: [{ type: equals, value: z, weight: 0.25 }] }
  - file://more/t.csv
  - file://more/t.jsonl`,
    "more/t.csv": "q,__expected\nd,starts-with:a\n",
    "more/t.jsonl":
      '{"vars": {"q": "e"}, "options": {"disableDefaultAsserts": true}, "assert": [{"type": "contains", "value": "a"}]}',
  });
  expect(table.records.map(({ values }) => `${values.q} ${values.tone}`)).toEqual([
    "a dry",
    "b dry",
    "c warm",
    "d dry",
    "e dry",
  ]);
  expect(await scores(table, "a")).toEqual([1, 0, 1, 1, 1]);
  expect(await scores(table, "a long one")).toEqual([0, 0, 0, 0, 1]);
});

const laughs = Array.from({ length: 12 }, (_, at) => `- &a${at + 1} [${`*a${at},`.repeat(9)}]`).join("\n");

test.each([
  ["tests: file://make.js", '"file://make.js"'],
  ["tests: https://example.com/t.csv", "source of tests"],
  ["tests: file://c.yaml", "This is a configuration"],
  ["extensions: [file://h.js]\ntests: [{vars: {q: a}}]", '"extensions"'],
  ["- {vars: {q: a}, options: {transformVars: x}}", 'option "transformVars"'],
  ["- {assert: [{type: is-json}], providers: [x]}", 'field "providers"'],
  ["- vars: {q: a}\n- vars: {q: {{b}}}", "line 2: This is not valid YAML"],
  ["- &a {q: *a}", "anchors"],
  [`- &a0 ${"x".repeat(1000)}\n${laughs}`, "anchors"],
])("the YAML file %# is refused", (text, message) => expect(read({ "c.yaml": text })).rejects.toThrow(message));

test("a prompt cannot show an assertion, and must show a prefix", async () => {
  const table = await read({
    "t.yaml": "- {vars: {q: a}, options: {prefix: Hi}, assert: [{type: is-json}]}\n- vars: {q: b}",
  });
  const bind =
    (source: Table, ...variables: string[]) =>
    () =>
      rowsOf(source, { variables, answersOptional: true });
  expect(bind(table, "q")).toThrow("Put {{__prefix}} at its start");
  expect(bind(table, "q", "__prefix")().map(({ input }) => input.__prefix)).toEqual(["Hi", ""]);
  for (const name of ["__expected2", "__EXPECTED2", "__expected2.value"]) {
    expect(bind(tableOf([{ __expected2: { value: "a" } }]), name)).toThrow("would show the model the answer column");
  }
});

test.for([
  ["csv-metadata/promptfooconfig.yaml", "quantum", [0, 1, 0]],
  ["simple-csv/promptfooconfig.yaml", "BONJOUR, ahoy", [1, 0, 1, 0]],
  ["simple-csv/tests.csv", "faim", [0, 1, 0, 0]],
  ["getting-started/promptfooconfig.yaml", "¿dónde está la biblioteca?", [0, 1]],
  ["self-grading/tests.csv", "Hello", Array(10).fill(1)],
] as const)("promptfoo's example %s runs", async ([name, output, wanted], context) => {
  expect(await scores(await readTable(publicData(context, `promptfoo-examples/${name}`)), output)).toEqual(wanted);
});

test.for([
  ["simple-test/promptfooconfig.yaml", '"javascript" is refused'],
  ["simple-test/tests.csv", '"javascript" is refused'],
] as const)("promptfoo's example %s holds code", async ([name, message], context) => {
  await expect(scores(await readTable(publicData(context, `promptfoo-examples/${name}`)), "")).rejects.toThrow(message);
});

test("YAML tests are read with any line end", async () => {
  const lines = ["tests:", "  - vars:", "      text: a", "    assert:", "      - type: equals", "        value: b", ""];
  for (const end of ["\n", "\r\n", "\r"])
    expect(await scores(await read({ "t.yaml": lines.join(end) }), "b")).toEqual([1]);
});

test("a threshold may have a decimal comma, unless that could part thousands", () => {
  expect(["0,5", "0,125", "1,25", " 2 "].map((text) => amount(text, "threshold"))).toEqual([0.5, 0.125, 1.25, 2]);
  expect(() => amount("1,250", "threshold")).toThrow('not "1,250"');
});
