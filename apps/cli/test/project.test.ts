import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ChatRequest } from "../../../tooling/testing/chat-server.js";
import { csvOf, project } from "./cli.js";

const suites = `suites:
  echo:
    prompts: [good.txt]
    data: rows.csv
    scorers: [f1, exact]
    failOn: ["below:0.9"]
  ranked:
    prompts: [good.txt, bad.txt]
    models: [openai:large, openai:small]
    data: rows.csv
`;
const files = {
  "whetstone.yaml": suites,
  "good.txt": "{{text}}",
  "bad.txt": "Not {{text}}",
  "rows.csv": csvOf(Array.from({ length: 20 }, (_, n) => ({ text: `word${n}`, expected: `word${n}` }))),
};
const echo = ({ messages }: ChatRequest) => messages[0]?.content ?? "";

test("test runs every suite into one report, and fails when a gate does", async () => {
  const { run, json, folder } = await project(files, echo);
  const {
    passed,
    suites: [, ranked],
  } = await json("test", "--out", "all.xml");
  expect(passed).toBe(true);
  expect(ranked.cells).toMatchObject([
    { best: true, beats: [2, 3] },
    { model: "openai:small" },
    { score: 0 },
    { score: 0 },
  ]);
  expect(readFileSync(join(folder, "all.xml"), "utf8")).toMatch(/echo.*ranked/s);

  writeFileSync(join(folder, "good.txt"), "Well {{text}}");
  const { code, stdout } = await run("test", "echo");
  expect([code, stdout]).toEqual([1, expect.stringContaining("0 of 1 suite passed.")]);
  expect(await json("compare", "bad.txt", "good.txt", "--suite", "ranked", "--model", "openai:small")).toHaveProperty(
    "verdict",
  );
});

test.each([
  ["    fail-on: [worse]\n", /line 11.*no such key.*"failOn"/s],
  ["    scorers: [exakt]\n", /suites\.ranked.*no scorer "exakt"/s],
  ["    repeat: often\n", /line 11/],
])("a later suite with %j is refused before any call", async (line, problem) => {
  const { run, server } = await project({ ...files, "whetstone.yaml": suites + line }, echo);
  expect(await run("test")).toMatchObject({ code: 2, stderr: expect.stringMatching(problem) });
  expect(server.requests).toEqual([]);
});

test("--watch runs again when a prompt changes", async () => {
  const { start, folder } = await project(files, echo);
  const { child } = start("test", "echo", "--watch");
  onTestFinished(() => void child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (text) => (printed += text));
  await vi.waitFor(() => expect(printed).toMatch(/echo: passed.*Waiting/s), { timeout: 30_000 });
  writeFileSync(join(folder, "good.txt"), "Well {{text}}");
  await vi.waitFor(() => expect(printed).toContain("echo: failed"), { timeout: 30_000 });
});

test("init writes a project that is sound, and its schema", async () => {
  const { run, folder } = await project({});
  await run("init");
  expect((await run("test", "--dry-run")).stdout).toContain("triage: at most 420 calls");
  const schema = JSON.parse(readFileSync(join(folder, "whetstone.schema.json"), "utf8"));
  expect(schema.properties.suites.additionalProperties.properties).toHaveProperty("failOn");
});

test("a promptfoo configuration runs Python only with --allow-code, and fails on a failed test", async () => {
  const config = `prompts: ["{{word}}"]
providers: [openai:scripted]
defaultTest: { assert: [{ type: python, value: "len(output) < 3" }] }
tests: [{ vars: { word: [ab, abc] } }]`;
  const { run } = await project({ "promptfooconfig.yaml": config }, echo);
  expect(await run("test", "promptfooconfig.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--allow-code"),
  });
  expect(await run("test", "promptfooconfig.yaml", "--allow-code")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("50.0%"),
  });
});
