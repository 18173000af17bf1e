import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./cli.js";

test("render leaves values as they are", async () => {
  const { json } = await project({ "p.txt": 'Reply as {"a": 1}: {{x}} {{y}}\n' });
  expect(await json("render", "p.txt", "--var", "x=a=<b> {{y}}", "--var", "y=$&")).toEqual({
    messages: [{ role: "user", content: 'Reply as {"a": 1}: a=<b> {{y}} $&' }],
  });
});

test("commit, log, diff, promote and rollback", async () => {
  const { json } = await project({ "a.txt": "One {{x}}", "b.txt": "Two {{x}}" });
  const { version: first } = await json("commit", "a.txt", "--name", "team/greet");
  await json("promote", "team/greet");
  const { version: second } = await json("commit", "b.txt", "--name", "team/greet");
  expect((await json("log", "team/greet")).versions.map((version: { id: string }) => version.id)).toEqual([
    second,
    first,
  ]);
  expect((await json("diff", "team/greet@production", "team/greet")).diff).toMatch(/- +One .*\n\+ +Two/);
  await json("promote", `team/greet@${second}`);
  await json("rollback", "team/greet");
  expect((await json("render", "team/greet@production", "--var", "x=1")).messages[0].content).toBe("One 1");
});

test("init writes an example that eval can run, and overwrites nothing", async () => {
  const { json, folder } = await project({}, () => "Billing.");
  await json("init");
  const result = await json("eval", "triage.yaml", "--data", "tickets.csv");
  expect(result).toMatchObject({ rows: 420, errors: 0, score: 72 / 420 });

  writeFileSync(join(folder, "triage.yaml"), "mine");
  expect((await json("init")).created).toEqual([]);
  expect(readFileSync(join(folder, "triage.yaml"), "utf8")).toBe("mine");
});

test("the example leaves room for a model that thinks before it answers", async () => {
  const thinking = 500;
  const cutOff = { choices: [{ index: 0, message: { role: "assistant", content: "" }, finish_reason: "length" }] };
  const { json } = await project({}, ({ body }) =>
    Number(body.max_tokens) <= thinking ? { status: 200, body: cutOff } : "Billing.",
  );
  await json("init");
  expect(await json("eval", "triage.yaml", "--data", "tickets.csv")).toMatchObject({ rows: 420, score: 72 / 420 });
});

test("compare gives a verdict, and an answer cannot command the terminal", async () => {
  const rows = Array.from({ length: 12 }, (_, at) => `q${at};yes`).join("\r\n");
  const { run } = await project(
    { "a.txt": "A {text}", "b.txt": "B {text}", "rows.csv": `\uFEFFText;Expected\r\n${rows}` },
    ({ messages }) => (messages[0]?.content.startsWith("A") ? "yes" : "\x1b[2Jno"),
  );
  const { code, stdout } = await run("compare", "a.txt", "b.txt", "--data", "rows.csv");
  expect(code).toBe(0);
  expect(stdout).toContain("Verdict: worse");
  expect(stdout).toContain("\\x1b[2Jno");
});
