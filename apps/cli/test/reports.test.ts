import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { csvOf, project } from "./cli.js";

const files = {
  "p.txt": "{{text}}",
  "rows.csv": csvOf(Array.from({ length: 20 }, (_, n) => ({ text: `q${n}`, expected: "yes" }))),
};

test("a failed gate exits with 1 and still writes its reports", async () => {
  const { run, folder } = await project(files, ({ model }) => (model === "small" ? "no" : "yes"));
  const flags = "--data rows.csv --candidate-model openai:small --fail-on worse,errors --out r.md --out r.xml --json";
  const { code, stdout, stderr } = await run("compare", "p.txt", "p.txt", ...flags.split(" "));
  expect([code, JSON.parse(stdout).verdict]).toEqual([1, "worse"]);
  expect(stderr).toContain("--fail-on worse: The candidate is worse");
  expect(readFileSync(join(folder, "r.md"), "utf8")).toContain("Gate `errors` passed");
  expect(readFileSync(join(folder, "r.xml"), "utf8")).toContain('failures="21"');
});

test("a report over the data, or an unknown gate, costs no call", async () => {
  const { run, server } = await project(files);
  expect((await run("eval", "p.txt", "--data", "rows.csv", "--out", "./rows.csv")).code).toBe(2);
  expect((await run("improve", "p.txt", "--data", "rows.csv", "--fail-on", "bad")).stderr).toContain("not-better");
  expect(server.requests).toEqual([]);
});

test("drafted rows can be evaluated, with a warning, and are never overwritten", async () => {
  const { run, json } = await project(files, () => '{"text": "Où, \\"ici\\"?", "expected": "a"}');
  expect(await json("examples", "p.txt", "--count", "3", "--out", "new.csv")).toMatchObject({ rows: 1, asked: 3 });
  expect((await run("examples", "p.txt", "--out", "new.csv")).stderr).toContain("never overwritten");
  expect((await json("eval", "p.txt", "--data", "new.csv")).warnings).toEqual([
    expect.stringContaining("model-labelled"),
  ]);
});
