import { expect, onTestFinished, test } from "vitest";
import { labelledRows } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

test("a queued run outlives a worker that is stopped, and another finishes it", async () => {
  let hang = true;
  const files = { "colour.txt": "Colour of {{text}}", "rows.csv": csvOf(labelledRows(6)) };
  const { server, start, run, json } = await project(files, () => (hang ? new Promise(() => {}) : "red"));
  await json("commit", "colour.txt");
  const { id } = await json("runs", "start", "eval", "colour", "--data", "rows.csv");

  const { child, finished } = start("worker");
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(() => server.requests.length, { timeout: 30_000 }).toBe(6);
  child.kill("SIGTERM");
  expect(await finished).toMatchObject({ code: 0, stderr: expect.stringContaining("is queued") });

  hang = false;
  expect((await run("worker", "--once")).stderr).toContain("The prompt scores 33.3% on 6 rows");
  expect((await json("runs", "list")).runs).toMatchObject([{ id, state: "done", calls: 12 }]);
  expect((await json("runs", "rows", id, "--outcome", "passed")).rows).toMatchObject([{ number: 1 }, { number: 4 }]);
});
