import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { ChatReply, ChatRequest } from "../../../tooling/testing/chat-server.js";
import { csvOf, project } from "./cli.js";

const files = {
  "short.txt": "Say yes: {{n}}",
  "long.txt": "Here is much more advice. Say yes: {{n}}",
  "rows.csv": csvOf(Array.from({ length: 200 }, (_, n) => ({ n: String(n), expected: "yes" }))),
};
const rowOf = ({ messages }: ChatRequest) => Number(/\d+$/.exec(messages[0]?.content ?? ""));
const ending = (finish_reason: string, message: object = {}): ChatReply => ({
  status: 200,
  body: { choices: [{ index: 0, message: { role: "assistant", content: "", ...message }, finish_reason }] },
});

test("empty replies are counted by cause, with the fix, in the output, every report and the stored run", async () => {
  const { run, json, folder } = await project(files, (request) => {
    const n = rowOf(request);
    if (n < 50) return ending("length");
    if (n < 70) return ending("content_filter");
    return n < 77 ? ending("stop", { content: null, refusal: "I can't say yes." }) : n < 79 ? "no" : "yes";
  });
  const reports = ["md", "xml", "csv", "json"].flatMap((kind) => ["--out", `report.${kind}`]);
  const { code, stdout, stderr } = await run(
    "eval",
    "short.txt",
    "--data",
    "rows.csv",
    "--fail-on",
    "errors",
    ...reports,
  );
  expect(code).toBe(1);
  expect(stderr).toContain("77 of 200 rows failed");
  expect(stdout).toMatch(/prompt +123 +77 +0/);
  expect(stdout).toMatch(/50 rows of the prompt failed \(cut-off\).*"maxTokens"/);
  expect(stdout).toMatch(/2 answers fell short of a full score:\n {2}rows.csv, line 79.*\n {4}"no" +.*yes/);

  const report = (kind: string) => readFileSync(join(folder, `report.${kind}`), "utf8");
  const causes = [
    ["cut-off", 50],
    ["filtered", 20],
    ["refused", 7],
  ].map(([cause, rows]) => ({ cause, rows }));
  const outcomes = { answered: 123, failedByPrompt: 77, failedByProvider: 0, causes };
  const summary = JSON.parse(report("json"));
  expect(summary).toMatchObject({ score: 0.605, outcomes });
  expect(report("md")).toContain("20 rows of the prompt failed (filtered)");
  expect(report("xml")).toContain('<property name="prompt.failedByPrompt" value="77"/>');
  expect(report("csv").match(/"failed-by-prompt","refused"/g)).toHaveLength(7);
  expect((await json("runs", "show", summary.run)).result.outcomes).toMatchObject([outcomes]);
  expect((await json("runs", "rows", summary.run)).rows[0].answers).toMatchObject([{ score: 0, failure: "cut-off" }]);
});

test("a run in which no row is answered ends with exit code 1", async () => {
  const { run } = await project(files, () => ending("length"));
  expect(await run("eval", "short.txt", "--data", "rows.csv")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("maxTokens"),
  });
  expect(await run("improve", "short.txt", "--data", "rows.csv")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("maxTokens"),
  });
});

test("a candidate that alone overflows the context on some rows is not better", async () => {
  const error = { message: "This model's maximum context length is 8192 tokens.", code: "context_length_exceeded" };
  const { json } = await project(files, (request) => {
    const [n, isLong] = [rowOf(request), request.messages[0]?.content.includes("advice")];
    if (isLong && n < 14) return { status: 400, body: { error } };
    return n < (isLong ? 170 : 160) ? "yes" : "no";
  });
  const result = await json("compare", "short.txt", "long.txt", "--data", "rows.csv");
  expect(result).toMatchObject({ verdict: "not-proven", baseline: 0.8, candidate: 0.78 });
  expect(result.outcomes.candidate.causes).toMatchObject([{ cause: "too-long", rows: 14 }]);
  expect(result.broken).toHaveLength(14);
  expect(result.perRow.candidate.tokens).toBe(9);
});

test("two prompts that score 0 on every row pass no gate", async () => {
  const { run } = await project(files, () => "no");
  const gate = ["--margin", "0.03", "--fail-on", "not-within-margin"];
  const { code, stdout, stderr } = await run("compare", "short.txt", "long.txt", "--data", "rows.csv", ...gate);
  expect(code).toBe(1);
  expect(stdout).not.toContain("Proven");
  expect(stderr).toContain("Check that the scorer");
});
