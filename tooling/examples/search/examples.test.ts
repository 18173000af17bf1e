import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";

afterEach(() => vi.restoreAllMocks());

async function printedBy(example: () => Promise<unknown>): Promise<string[]> {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await example();
  return log.mock.calls.map(String);
}

test("every policy solves the games of 24, and every answer comes to 24", async () => {
  const lines = await printedBy(() => import("./game-of-24.js"));
  expect(lines.filter((line) => /: 8 solved, [\d.]+ calls/.test(line))).toHaveLength(3);
  const answers = lines.filter((line) => line.startsWith(" ")).flatMap((line) => line.split(";"));
  expect(answers).toHaveLength(24);
  for (const answer of answers) expect(new Function(`return ${answer}`)()).toBeCloseTo(24);
});

test("abduction agrees with forward chaining, on provable and unprovable goals", async () => {
  expect((await printedBy(() => import("./horn-clauses.js")))[0]).toMatch(/^\d{2,} proved and \d{2,} not/);
});

test.each(["repair", "game-of-24", "horn-clauses"])("%s stays under 60 lines", (name) => {
  expect(
    readFileSync(new URL(`${name}.ts`, import.meta.url), "utf8")
      .trimEnd()
      .split("\n").length,
  ).toBeLessThan(60);
});
