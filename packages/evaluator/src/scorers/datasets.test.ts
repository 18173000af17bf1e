import { join } from "node:path";
import { definePrompt, type ModelResponse, scriptedModel } from "@x/core";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { readTable } from "../data/read-table.js";
import { tableOf } from "../data/table.js";
import { rowsOf } from "../row.js";
import { createRowRunner } from "../run-rows.js";
import type { Task } from "../task/task.js";
import { scorerNamed } from "./named.js";

/** Takes a user's path: a dataset file, its row, a scripted model's reply and a named scorer. */
async function run(spec: string, expected: unknown, reply: string | ModelResponse) {
  const file = join(tempFolder({ "rows.jsonl": JSON.stringify({ q: "?", expected }) }), "rows.jsonl");
  const scorer = await scorerNamed(spec);
  const rows = rowsOf(await readTable(file), { variables: ["q"], answersOptional: !scorer.needsExpected });
  const [result] = await createRowRunner(definePrompt("{{q}}"), { model: scriptedModel(() => reply), scorer })(rows);
  return { ...result };
}

type Case = [spec: string, expected: unknown, reply: string, score: number];
const lima = ["Lima", "Ciudad de Lima"];
const bill = { date: "2026-01-02", total: 5, tags: ["a", "b"], note: "", po: null };
const tex = String.raw;
const each = (spec: string, cases: [unknown, string, number][]) => cases.map((rest): Case => [spec, ...rest]);

const kinds: Record<string, Case[]> = {
  "lists of accepted answers": [
    ["exact", lima, "Lima", 1],
    ["exact", lima, "ciudad de Lima.", 1],
    ["exact", lima, "Cusco", 0],
    ["exact", '["Lima", "Ciudad de Lima"]', "Lima", 1],
    ["exact", lima, '[ "Lima", "Ciudad de Lima" ]', 1],
    ["exact", lima, '["Lima"]', 0],
    ["exact", [3, 1, 2], "3", 0],
    ["exact", [3, 1, 2], "[3, 1, 2]", 1],
    ["exact", [], "[ ]", 1],
    ["contains", lima, "It is Lima, I think", 1],
    ["contains", ["", "Lima"], "Cusco", 0],
    ["f1", lima, "de Lima", 0.8],
    ["jaccard", lima, "Lima", 1],
    ["levenshtein", lima, "Lime", 0.75],
    ["regex", ["^a$", "^b$"], "b", 1],
    ["regex", ["^a$", "^b$"], "a,", 0],
    ["number", [100, 200], "100", 1],
    ["number", ["four", "4"], "4", 1],
    ["choice", ["A", "C"], "C", 1],
    ["field:city | exact", lima, '{"city": "Lima"}', 1],
  ],
  JSON: [
    ...each("exact", [
      [{ name: "Ann", age: 30 }, '{"name": "Ann", "age": 30}', 1],
      [{ name: "Ann", age: 30 }, '```json\n{\n  "age": 30.0,\n  "name": "\\u0041nn"\n}\n```', 1],
      [{ name: "Ann", age: 30 }, '{"name": "Ann", "age": "30"}', 0],
      [{ name: "Ann" }, '{"name": "Ann", "age": null}', 0],
      [{ name: "Ann" }, '{"name": "Bob", "name": "Ann"}', 0],
      [{ a: [1, 2] }, '{"a": [2, 1]}', 0],
      [{ a: [] }, '{"a": {}}', 0],
      ['{"id": 9007199254740993}', '{"id": 9007199254740992}', 0],
      [null, "null", 1],
      [null, "none", 0],
    ]),
    ["contains", { a: 1, b: 2 }, '{"b": 2, "a": 1}', 1],
    ["field:po | exact", null, '{"po": null}', 1],
    ["field:po | exact", null, '{"po": "7"}', 0],
    ["field:po | exact", null, "{}", 0],
    ["field:po | number", null, '{"po": null}', 1],
    ["field:po | number", bill, '{"po": 0}', 0],
    ["field:date | exact", bill, JSON.stringify(bill), 1],
    ["field:date | exact", bill, '{"date": "2025-01-02"}', 0],
    ["field:total | number", bill, '{"total": "$5.00"}', 1],
    ["field:tags | exact", bill, '{"tags": ["a", "b"]}', 1],
    ["field:tags | exact", bill, '{"tags": "a"}', 0],
    ["field:note | contains", bill, '{"note": ""}', 1],
    ["field:note | contains", bill, '{"note": "x"}', 0],
    ["field:a.b | exact", { a: { b: 1 } }, '{"a": {"b": 1}}', 1],
    ["field:to | exact", { city: "Lima" }, '{"to": {"city": "Lima"}}', 1],
  ],
  "malformed JSON": each("field:label | exact", [
    ["B", '{"label":"A","second":{"label":"B"},}', 0],
    ["B", '{"label":"A","second":{"label":"B"}', 0],
    ["B", '{"label":"A"},"second":{"label":"B"}}', 0],
    ["B", `{label: 'A', second: {"label":"B"}}`, 0],
    ["B", '[{"label":"A"},{"label":"B"},', 0],
    ["B", '{"label":"B"} No, rather {"label":"A",}', 0],
    ["B", '{"label":"A",} Sorry: {"label":"B"}', 1],
    ["B", '[{"label":"B"}]', 1],
    ["B", tex`The set {1, 2} gives \boxed{ so {"label":"B"} }`, 1],
  ]),
  numbers: each("number", [
    ["1/4", "3/4", 0],
    ["3/4", "0.75", 1],
    ["0.1", "0.3/3", 1],
    ["4", "3/4", 0],
    ["5.5", "5 1/2", 1],
    ["5", "5½", 0],
    ["-5.5", "−5 ½", 1],
    ["0.75", "¾", 1],
    ["1250", tex`\boxed{1{,}250}`, 1],
    ["1250", tex`\boxed{\$1,\!250} for the 3 of them`, 1],
    ["1250", tex`$1\,250$`, 1],
    ["-1/2", tex`$-\dfrac{1}{2}$`, 1],
    ["-1/2", tex`\frac{-1}{2}`, 1],
    ["2.5", tex`2\frac12`, 1],
    [tex`\frac{1}{4}`, tex`\frac{3}{4}`, 0],
    [tex`5\sqrt{2}`, tex`3\sqrt{2}`, 0],
    [tex`2\sqrt{2}`, "√8", 1],
    [tex`\frac{\pi}{2}`, "π/2", 1],
    ["4", tex`4\pi`, 0],
    ["12,50 €", "99,50 €", 0],
    ["12,50 €", "12.5", 1],
    ["0.125", "0,125", 1],
    ["1234.56", "1.234,56", 1],
    ["1234567", "1.234.567", 1],
    ["1.25", "1.250", 1],
    ["1234567", "1,234,567", 1],
    ["3", "1,2,3", 1],
    ["70000", "70 000 dollars", 1],
    ["70000.5", "70\u202f000,5", 1],
    ["70000", "CHF 70’000", 1],
    ["150000", "₹1,50,000", 1],
    ["100", "in 2020 100 came", 1],
    ["5", "–5", 0],
    ["-5", "It is –5", 1],
    ["10", "5–10", 1],
    ["5", "The answer—5", 1],
    ["24", "24 cm^2", 1],
    ["24", "24 cm2", 1],
    ["24", tex`24\text{ cm}^{2}`, 1],
    ["9.8", "9.8 m s⁻²", 1],
    ["30", tex`30^\circ`, 1],
    ["7", "7 for x_1", 1],
    ["3", "10^3", 0],
    ["1024", "2¹⁰", 1],
    ["0.0015", tex`1.5 \times 10^{-3}`, 1],
    ["24", "২৪", 1],
    ["24", "२४", 1],
    ["24", "๒๔", 1],
    ["24", "𝟚𝟜", 1],
    ["3:30", "at 4:30", 0],
    ["3:30", "at 03:30", 1],
    ["2026-01-02", "2025-01-02", 0],
  ]),
  "case and punctuation": [
    ...each("exact", [
      ["İptal", "iptal", 1],
      ["ışık", "Işık", 1],
      ["Straße", "STRASSE", 1],
      ["οδός", "ΟΔΌΣ", 1],
      ["红楼梦", "《红楼梦》", 1],
      ["ja", "„Ja“", 1],
      ["हाँ", "हाँ।", 1],
      ["can't", "can’t", 1],
      ["-5", "−5", 1],
      ["24", "২৪", 1],
      ["102", "10²", 0],
      ["51/2", "5½", 0],
      ["A", "A*", 0],
      ["A", "*A*", 1],
    ]),
    ...each("contains", [
      ["can't", "I can’t do that", 1],
      ["can", "I can’t do that", 0],
      ["Paris", "Paris’s mayor", 1],
      ["Straße", "DIE STRASSE", 1],
      ["toxic", "non-toxic", 0],
      ["toxic", "non‑toxic", 0],
      ["non-toxic", "It is non-toxic.", 1],
      ["sugar", "sugar-free", 0],
      ["spam", "not_spam", 0],
      ["billing", "a billing-related issue", 1],
      ["billing", "Team:\n- billing", 1],
      ["5", "-5", 0],
      ["-5", "3-5", 0],
      ["-5", "It is −5.", 1],
      ["5", "It costs $5", 1],
      ["$5", "€5", 0],
      ["4", "3/4", 0],
      ["C", "C++", 0],
      ["A", "Grade: A-", 0],
      ["A+", "Grade: A+.", 1],
    ]),
    ...each("f1", [
      ["A+", "A-", 0],
      ["C#", "C++", 0],
      ["$5", "€5", 0],
      ["5 €", "€5", 1],
      ["-5", "5", 0],
      ["-5", "–5", 1],
      ["3-5", "3 5", 1],
      ["toxic", "non-toxic", 0],
      ["well-known", "well known", 1],
      ["İptal", "iptal", 1],
    ]),
    ["jaccard", "-5", "5", 0],
    ["keywords", "toxic", "non-toxic", 0],
  ],
  choices: each("choice", [
    ["B", "ANSWER: $B$", 1],
    ["B", "Neither A nor B is correct.", 0],
    ["B", "I do not think B is correct.", 0],
    ["B", "A is not right, B is correct.", 1],
    ["B", "Answer: B because the sum is odd.", 1],
    ["A", "Answer: A because the sum is odd.", 1],
    ["(B)", "b", 1],
    ["B", "<answer>B</answer>", 1],
    ["B", "I'd say it's 'B'.", 1],
    ["A", "If it is A, the sum is even", 0],
    ["B", "answer: b because it is odd", 1],
    ["B) Paris", "**B**", 1],
    ["B", "B. Paris", 1],
    ["B", "B\n\nThe sum is odd.", 1],
    ["B", "The sum is odd.\n\n(B)", 1],
    ["B", tex`So \boxed{\text{B}}`, 1],
    ["B", '{"answer": "B"}', 1],
    ["B", "答案是B。", 1],
    ["B", "The answer is A. Wait, the correct option is (B).", 1],
    ["B", "The answer is B.\nThe answer isn't A, and option C is wrong.", 1],
    ["B", "A is wrong, so B is correct.", 1],
    ["B", "It is (B), not (A).", 1],
    ["I", "Answer: I think it is hard", 0],
    ["A", "The answer is a prime.", 0],
    ["A", "A dog barks.", 0],
    ["B", "The answer is Berlin", 0],
    ["A", "Answer: A or B", 0],
    ["A", "Answer: A, B", 0],
    ["A", "A) Rome\nB) Paris", 0],
    ["B", "A) Rome\nB) Paris", 0],
    ["A", "(A) is wrong.", 0],
    ["A, C", "Answer: C and A", 1],
    ["A, C", "Answer: A", 0],
  ]),
  markers: [
    ...each("after:Answer: | exact", [
      ["B", "**Answer**: B", 1],
      ["B", "**Answer:** B", 1],
      ["B", "__Answer:__ B", 1],
      ["B", "*Answer: B*", 1],
      ["B", "_Answer: B_", 1],
      ["B", "Answer : B", 1],
      ["B", "Answer：B", 1],
      ["B", "**Answer**:\n\nB", 1],
      ["__init__", "Answer: __init__", 1],
    ]),
    ["after:answer is | exact", "B", "The answer is B.\nThe answer isn't A.", 1],
    ["after:answer is | exact", "B", "The **answer** is B.", 1],
    ["after:A: | exact", "B", "A: B\nSee the data: C", 1],
    ["after:答案是 | exact", "B", "所以答案是B", 1],
    ["after:#### | number", "18", "#### 18\nfor 2 days", 1],
  ],
};

describe.each(Object.entries(kinds))("%s", (_, cases) => {
  test.each(cases)("%s, expecting %j, scores %j as %d", async (spec, expected, reply, score) => {
    const result = await run(spec, expected, reply);
    expect(result.score).toBeCloseTo(score, 9);
    if (score < 1) expect(result.reason).toMatch(/\w+ \w+/);
  });
});

test("an answer that is no choice is refused with its line", async () => {
  await expect(run("choice", "Paris", "B")).rejects.toThrow(/line 1.*"Paris" is no choice/);
});

test("the reason names the field that differs", async () => {
  const { reason } = await run("exact", { items: [{ price: 1 }] }, '{"items": [{"price": 2}]}');
  expect(reason).toContain('differs at "items.0.price"');
});

test("the calls of one reply have no order", async () => {
  const toolCalls = ["time", "weather"].map((name) => ({ id: name, name, arguments: {} }));
  expect((await run("tool-calls", ["weather", "time"], { text: "", toolCalls })).score).toBe(1);
});

test.each([
  [[["time", "weather"], ["book"]], false, 1],
  [[["time", "weather"], ["book"]], true, 1],
  [[["time"], ["weather"], ["book"]], false, 2 / 3],
  [[["book"], ["time", "weather"]], true, 2 / 3],
])("a task's replies %j keep their order (with its own trace: %s)", async (replies, traces, score) => {
  const model = scriptedModel(({ sample = 0 }) => ({
    text: "",
    toolCalls: replies[sample]?.map((name) => ({ id: name, name, arguments: {} })),
  }));
  const answer: Task = async ({ model, render }) => {
    for (const sample of replies.keys()) await model.generate({ ...(await render()), sample });
    return { output: "", trace: traces ? replies.flat().map((tool) => ({ tool, result: "done" })) : undefined };
  };
  const rows = rowsOf(tableOf([{ q: "?", expected: "weather, time, book" }]), { variables: ["q"] });
  const options = { model, task: Object.assign(answer, { calls: 3 }), scorer: await scorerNamed("tool-calls") };
  expect(await createRowRunner(definePrompt("{{q}}"), options)(rows)).toMatchObject([{ score }]);
});

describe("the ideal reply", () => {
  const more: [string, unknown][] = [
    ["after:#### | number", "She sells 9 eggs\nat $2.\n#### 1,800"],
    ["tag:a | field:x.y | line:last | f1", "two words"],
    ["field:note | contains:sorry", bill],
    ["keywords:red,bus", "x"],
    ["json + 2*exact >= 1", bill],
    ["tool-calls", [{ name: "search", arguments: { q: "tea" } }, "book"]],
  ];
  const all = [...Object.values(kinds).flat(), ...more].filter(([spec]) => spec !== "regex");

  test("gets full marks", async () => {
    for (const [spec, answer] of all) {
      const [scorer, expected] = [
        await scorerNamed(spec),
        typeof answer === "string" ? answer : JSON.stringify(answer),
      ];
      const reply = scorer.ideal?.(expected);
      const result = reply && (await scorer({ ...reply, expected, input: {}, columns: {} }));
      expect(result?.score, `${spec} for ${expected}`).toBe(1);
    }
  });

  test("shows a step that cannot hold the answer", async () => {
    const [scorer, expected] = [await scorerNamed("line:last | exact"), "two\nlines"];
    expect(await scorer({ output: "", ...scorer.ideal?.(expected), expected, input: {}, columns: {} })).toMatchObject({
      score: 0,
    });
  });

  test.each(["regex", "rubric:a", "match:a | exact", "json", "exact + rubric:a", "exact + contains:sorry"])(
    "is unknown for %s",
    async (spec) => expect((await scorerNamed(spec)).ideal?.("billing")).toBeUndefined(),
  );
});

test.each([
  ["field:a.b | exact", "field:a.b | exact"],
  ["after:Answer: | number:2%", 'after:"Answer:" | number:2%'],
  ["contains + 2*f1 >= 0.5", "1*(contains) + 2*(f1) >= 0.5"],
  ["tool-calls", "tool-calls"],
])("the id of %s is pinned, since the store counts looks by it", async (spec, id) => {
  expect((await scorerNamed(spec)).id).toBe(id);
});
