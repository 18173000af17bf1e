import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labelOf } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

const isRare = (row: number) => row % 20 === 0;

/** A scripted server on which any change to the prompt mends half of the common rows, and ruins the rare ones. */
function harming(rare: (row: number) => Record<string, string>) {
  const rows = Array.from({ length: 600 }, (_, row) => ({
    ...{ text: `message <${row}>`, expected: labelOf(row), plan: "free", region: `r${row % 7}` },
    ...(isRare(row) && rare(row)),
  }));
  const files = {
    "old.txt": "Name it. {{text}}",
    "new.yaml": 'system: Be brief.\ntemplate: "{{text}}"',
    "rows.csv": csvOf(rows),
  };
  return project(files, ({ messages }) => {
    const row = Number(/<(\d+)>/.exec(messages.at(-1)?.content ?? "")?.[1]);
    const isRight = messages.length > 1 ? !isRare(row) : row % 2 === 0;
    return (isRight && rows[row]?.expected) || "unsure";
  });
}

test.each([
  ["label", "fraud", () => ({ expected: "fraud" }), []],
  ["script", "Arabic", (row: number) => ({ text: `رسالة <${row}>` }), []],
  ["plan", "@paid", () => ({ plan: "@paid" }), ["--by", "region", "--by", "plan"]],
])("a gain that ruins the %s %s is not promoted, and fails the gates", async (by, value, rare, flags) => {
  const { run, json, folder } = await harming(rare);
  const gates = ["--margin", "0.03", "--fail-on", "worse,not-better,not-within-margin,below:0.5", "--out", "out.md"];
  const { code, stdout } = await run("compare", "old.txt", "new.yaml", "--data", "rows.csv", ...flags, ...gates);
  expect(code).toBe(1);
  expect(stdout).toContain(
    `Verdict: mixed. The candidate is proven worse on ${by} "${value}" (100.0% to 0.0% on 30 rows).`,
  );
  const report = readFileSync(join(folder, "out.md"), "utf8");
  expect(report.match(/\*\*failed\*\*/g)).toHaveLength(4);
  expect(report.replace(/`[^`]*`/g, "")).not.toContain(value);

  const result = await json(
    "improve",
    "old.txt",
    "--data",
    "rows.csv",
    "--optimizer",
    "few-shot",
    "--promote",
    ...flags,
  );
  expect(result).toMatchObject({
    verdict: "mixed",
    promoted: false,
    harmed: [{ by, value, baseline: 1, candidate: 0 }],
  });
  expect(result.interval[0]).toBeGreaterThan(0);
  expect((await json("runs", "show", result.run)).warnings[0]).toContain(value);
});

test("--max-cost bounds a run in dollars, and needs a price", async () => {
  const { run, folder, server } = await harming(() => ({}));
  const command = ["eval", "old.txt", "--data", "rows.csv", "--max-cost", "0.0015"];
  expect(await run(...command)).toMatchObject({ code: 2, stderr: expect.stringContaining("price") });
  writeFileSync(join(folder, "prices.json"), '{"openai:scripted": {"input": 1, "output": 1}}');
  expect(await run(...command, "--prices", "prices.json")).toMatchObject({
    stderr: expect.stringContaining("BUDGET_EXHAUSTED"),
  });
  // A row has five tokens.
  expect(server.requests.length).toBeGreaterThan(0);
  expect(server.requests.length * 5e-6).toBeLessThanOrEqual(0.0015);
});

test("improve finishes its proof within --max-cost, on fewer rows", async () => {
  const { json, folder } = await harming(() => ({}));
  writeFileSync(join(folder, "prices.json"), '{"openai:scripted": {"input": 1, "output": 1}}');
  writeFileSync(join(folder, "short.yaml"), 'template: "Name it. {{text}}"\nsettings: { maxTokens: 5 }');
  const money = ["--prices", "prices.json", "--max-cost", "0.002"];
  const result = await json("improve", "short.yaml", "--data", "rows.csv", "--optimizer", "few-shot", ...money);
  expect(result.cost).toBeLessThanOrEqual(0.002);
  expect(result.warnings.join()).toContain(`a proof on ${result.split.holdout} of the`);
});
