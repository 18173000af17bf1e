import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "@x/core";
import { expect, test } from "vitest";
import { improvableModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

const files = { "colour.txt": simulatedPrompt.template, "rows.csv": csvOf(labelledRows(500)) };
const improve = ["improve", "colour.txt", "--data", "rows.csv", "--budget", "600"];
const simulated = async ({ messages }: { messages: unknown }) =>
  (await improvableModel(1).generate({ messages: messages as Message[] })).text;

test("improve prints the diff, the changed rows, both scores and the verdict", async () => {
  const { run, json } = await project(files, simulated);
  const { code, stdout, stderr } = await run(...improve, "--promote");
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^\+.*Name the colour.*Fixed \d+ rows.*Broke \d+ rows.*baseline .*candidate .*95% interval.*majority label.*Verdict: better.*in production/ms,
  );
  expect(stderr).toMatch(/Searching \[.*\] \d+\/\d+ calls.*Proving/s);

  const { versions } = await json("log", "colour");
  expect(versions.map((version: { labels: string[] }) => version.labels)).toEqual([["production"], []]);
  expect(await json("rollback", "colour")).toMatchObject({ version: versions[1].id, previous: versions[0].id });
});

test("killed halfway and started again, it repeats no finished call and gives the same result", async () => {
  const outcome = ({ verdict, baseline, candidate, interval, version, look }: Record<string, unknown>) => ({
    verdict,
    baseline,
    candidate,
    interval,
    version,
    look,
  });
  const whole = await project(files, simulated);
  const expected = await whole.json(...improve);

  // The request that meets the kill is never answered; at concurrency 1, every one before it has finished.
  const killAt = [60, Math.floor(expected.calls * 0.8)];
  let kill = () => {};
  const answered: string[] = [];
  const broken = await project(files, async (request) => {
    if (answered.length === killAt[0]) {
      killAt.shift();
      kill();
      return { status: 500 };
    }
    answered.push(JSON.stringify(request.messages));
    return simulated(request);
  });
  for (const _ of ["in the search", "in the proof"]) {
    const { child, finished } = broken.start(...improve, "--concurrency", "1");
    kill = () => child.kill("SIGKILL");
    expect((await finished).code).toBe("SIGKILL");
  }
  expect(outcome(await broken.json(...improve))).toEqual(outcome(expected));
  expect(answered.sort()).toEqual(whole.server.requests.map((request) => JSON.stringify(request.messages)).sort());
});

test("requests that were turned away cost no budget", async () => {
  let requests = 0;
  const { json, server } = await project(files, (request) =>
    ++requests % 8 === 0 ? { status: 429, headers: { "retry-after-ms": "1" } } : simulated(request),
  );
  const result = await json(...improve, "--concurrency", "32");
  expect(server.requests.length).toBeGreaterThan(600);
  expect(result).toMatchObject({ calls: requests - Math.floor(requests / 8), verdict: "better" });
});

test("a burst of refusals at the start does not end the search", async () => {
  let requests = 0;
  const { json } = await project(files, (request) =>
    ++requests <= 6 ? { status: 429, headers: { "retry-after-ms": "1" } } : simulated(request),
  );
  const result = await json(...improve);
  expect(result.verdict).toBe("better");
  expect(result.history.length).toBeGreaterThan(4);
});

test("a dry run calls no model and stores nothing", async () => {
  const { run, json, server } = await project(files, simulated);
  expect(await run(...improve, "--dry-run", "--fail-on", "worse")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("checks no --fail-on"),
    stdout: expect.stringMatching(/\d+ .*calls/),
  });
  expect(server.requests).toEqual([]);
  expect((await json("list")).prompts).toEqual([]);
});

test("a failed gate exits with 1, and the report and the versions are still written under the file's name key", async () => {
  const named = {
    "colour.txt": `---\nname: shop/colour\n---\n${simulatedPrompt.template}`,
    "rows.csv": csvOf(labelledRows(60)),
  };
  const { folder, run, json } = await project(named, () => "red");
  const { code, stderr } = await run(...improve, "--fail-on", "not-better", "--out", "report.json");
  expect(code).toBe(1);
  expect(stderr).toContain("--fail-on not-better");
  expect(JSON.parse(readFileSync(join(folder, "report.json"), "utf8"))).toMatchObject({ verdict: "not-proven" });
  expect((await json("list")).prompts).toMatchObject([{ name: "shop/colour" }]);
});
