import { expect, test } from "vitest";
import { project } from "./cli.js";

test("check-judge reports agreement and kappa, and the answers that the judge got wrong", async () => {
  const files = { "graded.csv": "reply,label\nThanks!,pass\nGo away,fail\nPlease wait,pass\nNo,fail\n" };
  const { run, json } = await project(files, () => '{"reason": "Kind enough.", "score": 1}');
  const args = ["check-judge", "--data", "graded.csv", "--output", "reply", "--scorer", "rubric:Is polite"];
  expect(await json(...args)).toMatchObject({ rows: 4, agreement: 0.5, kappa: 0, calls: 4 });
  const { stdout } = await run(...args);
  expect(stdout).toContain("Passed 2 answers labelled fail:\n  graded.csv, line 3: Go away\n    Kind enough.");
  expect((await run(...args, "--budget", "3")).code).toBe(2);
});
