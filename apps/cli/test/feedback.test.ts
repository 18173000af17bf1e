import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./cli.js";

test("feedback is added, studied, exported and deleted", async () => {
  const { folder, json, run } = await project({ "p.txt": "Route: {{text}}" });
  await json("commit", "p.txt");
  const add = ["feedback", "add", "p", "--type", "user-negative", "--var", "text==1+1", "--correction", "billing"];
  await json(...add, "--user", "u1");
  await json(...add, "--user", "u2");
  expect(await json("feedback", "list", "p@1", "--limit", "1", "--since", "1h")).toMatchObject({
    feedback: [{ user: "u2" }],
    next: expect.any(String),
  });
  expect(await json("feedback", "export", "p", "--out", "rows.csv")).toMatchObject({ rows: 2 });
  expect(readFileSync(join(folder, "rows.csv"), "utf8")).toContain(`"'=1+1","billing"`);
  expect(await run("feedback", "prune", "--until", "2026-02-30")).toMatchObject({ code: 2 });
  expect(await json("feedback", "erase", "u1")).toMatchObject({ feedback: 1 });
  expect(await json("feedback", "clear", "p")).toMatchObject({ feedback: 1 });
}, 60_000);
