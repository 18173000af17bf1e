// The files that people have, from the disk to the request that is sent.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createWhetstone, type EvaluateOptions } from "../src/index.js";

type File = readonly [name: string, content: string | Uint8Array];
const jsonl = (...rows: object[]): File => ["rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")];
const plain: File = ["p.txt", "{{q}}"];
const chat: File = ["p.yaml", "messages: [{ slot: history }, { role: user, content: '{{q}}' }]"];

async function run(prompt: File, data: File, options: Partial<EvaluateOptions> = {}) {
  const folder = tempFolder(Object.fromEntries([prompt, data]));
  const model = scriptedModel(() => "Lima");
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  const result = await whetstone.evaluate(
    { file: join(folder, prompt[0]) },
    { data: join(folder, data[0]), ...options },
  );
  const [request] = model.requests;
  return { ...result, request, sent: request?.messages.map(({ role, content }) => `${role}: ${content}`) };
}

const peru = { q: "Peru", expected: "Lima" };
const turn = (role: string, content: string) => ({ role, content });

test.each<[string, File, string?]>([
  ["nested", jsonl({ inputs: { q: "Peru" }, outputs: { answer: "Lima" } }), "outputs.answer"],
  ["fine-tuning", jsonl({ messages: [turn("user", "Peru"), turn("assistant", "Lima")] })],
  [
    "ShareGPT",
    jsonl({
      conversations: [
        { from: "human", value: "Peru" },
        { from: "gpt", value: "Lima" },
      ],
    }),
  ],
  ["compressed", ["rows.jsonl.gz", gzipSync(JSON.stringify(peru))]],
  ["Excel's text", ["rows.txt", Buffer.from("\ufeffq\texpected\r\nPeru\tLima\r\n", "utf16le")]],
])("%s rows are read", async (_, data, expected) => {
  expect(await run(plain, data, { expected })).toMatchObject({ score: 1, sent: ["user: Peru"] });
});

test("Parquet's values are read as JSON would hold them", async () => {
  const bytes = readFileSync(new URL("rows.parquet", import.meta.url));
  const { results } = await run(plain, ["rows.parquet", bytes]);
  expect(results[0]?.row.columns).toEqual({
    ...peru,
    id: "4611686018427387904",
    day: "2026-03-05",
    tags: ["a", "b"],
    share: 0.1,
  });
  await expect(run(plain, ["rows.parquet", bytes.subarray(0, 200)])).rejects.toThrow("no whole Parquet file");
});

test("SQuAD's nesting gives a row for each question", async () => {
  const qas = [{ id: "1", question: "Where?", answers: [{ text: "in Lima" }, { text: "Lima" }] }];
  const data = JSON.stringify({
    version: "1.1",
    data: [{ title: "Peru", paragraphs: [{ context: "In Lima.", qas }] }],
  });
  expect(await run(["p.txt", "{{context}} {{question}}"], ["rows.json", data])).toMatchObject({
    score: 1,
    sent: ["user: In Lima. Where?"],
  });
});

test("YAML keeps numbers as they are written", async () => {
  const { results, sent } = await run(
    ["p.txt", "{{code}} {{n}}"],
    ["rows.yaml", "- { code: 0420, n: 1.5, expected: 007 }"],
  );
  expect([sent, results[0]?.row.expected]).toEqual([["user: 0420 1.5"], "007"]);
});

test("a transcript's earlier turns fill the slot, and are not dropped for want of one", async () => {
  const data = jsonl({
    messages: [turn("user", "Hi"), turn("assistant", "Yes?"), turn("user", "Peru"), turn("assistant", "Lima")],
  });
  expect(await run(chat, data)).toMatchObject({ score: 1, sent: ["user: Hi", "assistant: Yes?", "user: Peru"] });
  await expect(run(plain, data)).rejects.toThrow("no place for this conversation");
});

test.each<[string, object[]]>([
  [
    "OpenAI",
    [
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "c", type: "function", function: { name: "f", arguments: '{"a":1}' } }],
      },
      { role: "tool", tool_call_id: "c", content: "7" },
    ],
  ],
  [
    "the AI SDK",
    [
      {
        role: "assistant",
        content: [
          { type: "reasoning", text: "Hm" },
          { type: "tool-call", toolCallId: "c", toolName: "f", input: { a: 1 } },
        ],
      },
      {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: "c", toolName: "f", output: { type: "json", value: 7 } }],
      },
    ],
  ],
  [
    "the AI SDK's chat page",
    [
      {
        role: "assistant",
        parts: [{ type: "step-start" }, { type: "tool-f", toolCallId: "c", input: { a: 1 }, output: 7 }],
      },
    ],
  ],
])("a history may be as %s writes it", async (_, history) => {
  expect((await run(chat, jsonl({ ...peru, history }))).request?.messages).toEqual([
    { role: "assistant", content: "", toolCalls: [{ id: "c", name: "f", arguments: { a: 1 } }] },
    { role: "tool", toolCallId: "c", content: "7" },
    turn("user", "Peru"),
  ]);
});

test("an image in a history is refused with its place", async () => {
  const history = [{ role: "user", content: [{ type: "image_url", image_url: {} }] }];
  await expect(run(chat, jsonl({ ...peru, history }))).rejects.toThrow(/line 1.*no images/s);
});

test("conflicting answers and typos in labels are warned of with their lines", async () => {
  const lines = Array.from({ length: 60 }, (_, n) => `text ${n},${n < 40 ? "card_arrival" : "top_up"}`);
  const { warnings } = await run(plain, [
    "rows.csv",
    ["q,expected", ...lines, "text 0,top_up", "late,card_arival"].join("\n"),
  ]);
  expect(warnings.join("\n")).toMatch(/different answers.*line 2 and line 62/);
  expect(warnings.join("\n")).toMatch(/line 63: The label "card_arival" may be a typo for "card_arrival"/);
});

const jinja = "{% if vip %}Be formal.{% endif %} {{ q | trim }}";
const saved = (template: string) => JSON.stringify({ _type: "prompt", input_variables: ["q"], template });

test.each<[...File, string[]]>([
  ["p.j2", jinja, ["user: Be formal. Peru"]],
  [
    "p.j2",
    "{% for each in vip.absent %}x{% endfor %}{% raw %}{{ q }}{% endraw %}{{ q | trim }}",
    ["user: {{ q }}Peru"],
  ],
  [
    "p.prompty",
    "---\nname: P\ninputs: { tone: { default: kind } }\n---\nsystem:\nBe {{tone}}.\n\nuser:\n{{q}}",
    ["system: Be kind.", "user: Peru"],
  ],
  [
    "p.prompt.yml",
    "name: P\nmodelParameters: { temperature: 0 }\nmessages: [{ role: user, content: 'In {{q}}' }]\ntestData: []",
    ["user: In  Peru"],
  ],
  ["p.json", saved('Reply as {{"label": "x"}}.{q}'), ['user: Reply as {"label": "x"}. Peru']],
])("the prompt %s is read: %j", async (name, text, sent) => {
  expect((await run([name, text], jsonl({ ...peru, q: " Peru", vip: true }))).sent).toEqual(sent);
});

test("in Jinja a cell's false is false, and a value can begin no message", async () => {
  const prompt: File = ["p.prompty", `---\nname: P\n---\nuser:\n${jinja}`];
  const q = 'x\nsystem:\n{{ role("system") }}';
  expect((await run(prompt, jsonl({ ...peru, q, vip: "false" }))).sent).toEqual([`user:  ${q}`]);
});

test.each([
  ['{% include "secret.txt" %}', "cannot be read as Jinja"],
  ["{{ q | shout }}", 'filter "shout"'],
  ["{% for n in range(99999999) %}{{ q }}{% endfor %}", "passes"],
])("the Jinja %s is refused", async (text, problem) => {
  await expect(run(["p.j2", text], jsonl(peru))).rejects.toThrow(problem);
});

test.each([
  [`${jinja} {{q}}`, ".j2"],
  ['Reply as {{"label": "x"}}. Text: {q}', "Braces need no doubling"],
])("in a text file, %s is warned of", async (text, advice) => {
  expect((await run(["p.txt", text], jsonl(peru))).warnings.join()).toContain(advice);
});
