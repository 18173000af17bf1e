import { join } from "node:path";
import { scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

async function open(options: WhetstoneOptions) {
  const whetstone = await createWhetstone({ db: ":memory:", ...options });
  onTestFinished(() => whetstone.close());
  return whetstone;
}

const prompt = { template: "{{text}}" };
const data = Array.from({ length: 100 }, (_, n) => ({ text: `q${n}`, expected: "yes" }));
const saying = (name: string, inputTokens = 1) =>
  scriptedModel(() => ({ text: "yes", usage: { inputTokens, outputTokens: 0 } }), name);

const history = [
  { role: "user", content: 'I am "Ada",\nhello' },
  { role: "assistant", content: "Hello" },
];
test.each([
  ["rows.jsonl", JSON.stringify({ history, text: "Who am I?", expected: "yes" })],
  ["rows.csv", `history,text,expected\n"${JSON.stringify(history).replaceAll('"', '""')}",Who am I?,yes\n`],
])("a row of %s holds a conversation", async (name, content) => {
  const model = saying("chat");
  const chat = { sections: [{ slot: "history" }, { role: "user" as const, content: "{{text}}" }] };
  await (await open({ model })).evaluate(chat, { data: join(tempFolder({ [name]: content }), name) });
  expect(model.requests[0]?.messages).toEqual([...history, { role: "user", content: "Who am I?" }]);
});

test("a task's file fills a variable itself, and its calls and the judge's share one budget", async () => {
  const source = `const task = async ({ input, model, render }: any) => {
      const found = await model.generate({ messages: [{ role: "user", content: "find " + input.text }] });
      return (await model.generate(await render({ context: found.text }))).text;
    };
    export default Object.assign(task, { calls: 2, inputs: ["text"] });`;
  const [model, judge] = [saying("main"), saying("judge")];
  const whetstone = await open({ model });
  const run = (calls: number) =>
    whetstone.evaluate(
      { template: "{{context}} {{text}}", examples: [{ input: { context: "c", text: "t" }, output: "yes" }] },
      {
        data: data.slice(0, 2),
        task: join(tempFolder({ "task.ts": source }), "task.ts"),
        judge,
        scorer: Object.assign(
          async (given: { judge?: Pick<typeof judge, "generate">; input: object }) => {
            await given.judge?.generate({ messages: [{ role: "user", content: JSON.stringify(given.input) }] });
            return { score: 1 };
          },
          { calls: 1 },
        ),
        budget: { calls },
      },
    );
  await expect(run(5)).rejects.toThrow(/up to 6 calls/);
  expect(await run(6)).toMatchObject({ calls: 6, perRow: { tokens: 2 } });
  expect(model.requests.at(-1)?.messages.at(-1)?.content).toBe("yes q1");
  expect(judge.requests).toHaveLength(2);
});

test("a cheaper model is proven no worse, and cached answers show today's price", async () => {
  const prices: Record<string, { input: number; output: number }> = {};
  const whetstone = await open({ model: saying("large", 10), prices });
  const run = () => whetstone.compare(prompt, prompt, { data, margin: 0.05, candidateModel: saying("small", 4) });
  const perRow = { baseline: { tokens: 10, cost: null }, candidate: { tokens: 4, cost: null } };
  expect(await run()).toMatchObject({ noWorse: true, calls: 200, candidateModel: "scripted:small", perRow });
  prices["scripted:small"] = { input: 1e6, output: 0 };
  expect(await run()).toMatchObject({ calls: 0, perRow: { ...perRow, candidate: { tokens: 4, cost: 4 } } });
});

test.each([{ by: "absent" }, { margin: 1 }, { candidateBaseUrl: "http://127.0.0.1:1" }])(
  "%j is refused before any call",
  async (options) => {
    const model = saying("main");
    await expect((await open({ model })).compare(prompt, prompt, { data, ...options })).rejects.toThrow(
      /column|margin|server/,
    );
    expect(model.requests).toEqual([]);
  },
);

test("rows that break the input schema are told of before any call, and a CSV's text may be a number", async () => {
  const model = saying("main");
  const whetstone = await open({ model });
  const inputSchema = {
    properties: { n: { type: "integer", minimum: 1 } },
    required: ["n"],
    additionalProperties: false,
  };
  const typed = { template: "{{n}}", inputSchema };
  const file = join(tempFolder({ "rows.csv": "n,note,expected\n3,a,yes\n0,b,yes\nmany,c,no\n" }), "rows.csv");
  const heard: unknown[] = [];
  const onWarning = (warning: string) => heard.push([model.requests.length, warning]);
  expect(await whetstone.evaluate(typed, { data: file, onWarning })).toMatchObject({ rows: 3, passed: 2 });
  expect(heard).toEqual([
    [0, expect.stringMatching(/^2 of the 3 rows would be refused.*line 3.*"n": It must be >= 1/)],
  ]);
  expect((await whetstone.compare(typed, typed, { data: file })).warnings).toHaveLength(1);
});

test("a nested value is checked whole, and a variable that a task fills is not missed", async () => {
  const whetstone = await open({ model: saying("main") });
  const inputSchema = { properties: { user: { required: ["name", "id"] } }, required: ["user", "context"] };
  const task = Object.assign(() => "yes", { inputs: ["user.name"] });
  const { warnings } = await whetstone.evaluate(
    { template: "{{context}} {{user.name}}", inputSchema },
    { task, data: [{ name: "Ada", id: 1 }, { name: "Bo" }].map((user) => ({ user, expected: "yes" })) },
  );
  expect(warnings).toEqual([expect.stringMatching(/^1 of the 2 rows.*row 2.*"user.id"/)]);
});
