import { expect, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { labelledRows } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

const files = {
  "p.txt": "Colour of {{text}}?",
  "leaky.txt": "{{text}} is {{expected}}",
  "rows.csv": csvOf(labelledRows(100)),
  "few.csv": csvOf(labelledRows(8)),
  "other.csv": "message,expected\nhi,red\n",
  "ragged.csv": "text,expected\nhi,red\nho,red,extra\n",
  "empty.csv": "",
  "broken.js": "export default (",
};

test.each([
  ["improve p.txt --data other.csv", /other\.csv: There is no column "text".*"message", "expected"/],
  ["improve p.txt --data ragged.csv", /ragged\.csv, line 3/],
  ["improve p.txt --data empty.csv", /empty\.csv: .*empty/],
  ["improve p.txt --data few.csv", /few\.csv: Too few rows/],
  ["improve p.txt --data rows.csv --holdout few.csv", /few\.csv, line 2: .*rows\.csv, line 2/],
  ["improve p.txt --data rows.csv --model gpt", /openai:/],
  ["improve p.txt --data rows.csv --optimizer magic", /"magic".*auto/],
  ["improve p.txt --data rows.csv --budget ten", /--budget.*whole number/],
  ["eval leaky.txt --data rows.csv", /answer column "expected"/],
  ["eval nowhere.txt --data rows.csv", /nowhere\.txt/],
  ["render p.txt", /"text"/],
  ["commit p.txt/q.txt", /p\.txt\/q\.txt: .*cannot be read/],
  ["eval p.txt --data rows.csv --task broken.js", /broken\.js: The file failed to load/],
])("%s exits 2 with one line, and makes no call", async (line, message) => {
  const { run, server } = await project(files);
  const { code, stderr } = await run(...line.split(" "));
  expect(stderr).toMatch(message);
  expect(stderr.trim().split("\n")).toHaveLength(1);
  expect({ code, requests: server.requests }).toEqual({ code: 2, requests: [] });
});

test("a refused key stops the run and is not shown", async () => {
  const { run, server } = await project(files, () => ({
    status: 401,
    body: { error: { message: "Bad key sk-test-secret-key" } },
  }));
  const { code, stdout, stderr } = await run("improve", "p.txt", "--data", "rows.csv", "--json");
  expect(code).toBe(2);
  expect(JSON.parse(stdout).error.code).toBe("KEY_REFUSED");
  expect(stdout + stderr).not.toContain("sk-test-secret-key");
  expect(server.requests.length).toBeLessThanOrEqual(8);
});

test("a server that is down fails the run, by its address", async () => {
  const { run } = await project(files);
  const down = await startChatServer(() => "");
  await down.close();
  const { code, stderr } = await run("improve", "p.txt", "--data", "rows.csv", "--base-url", down.url);
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`error: .*${new URL(down.url).host}.*MODEL_UNREACHABLE`));
});
