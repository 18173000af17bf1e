import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, hashOf } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyPrompt } from "../../../../tooling/testing/any-prompt.js";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { formatPrompt, readPromptFile } from "../index.js";

test("writes text as people would", () => {
  const prompt = definePrompt({ system: "Be brief.\n\nBe kind.", template: "{{text}}", settings: { stop: ["no"] } });
  expect(formatPrompt(prompt)).toBe(`syntax: double
messages:
  - role: system
    content: |-
      Be brief.

      Be kind.
  - role: user
    content: "{{text}}"
settings:
  stop:
    - "no"
`);
});

test("any prompt reads back with the same id", async () => {
  const file = join(tempFolder(), "prompt.yaml");
  await fc.assert(
    fc.asyncProperty(anyPrompt, async (prompt) => {
      writeFileSync(file, formatPrompt(prompt));
      const read = await readPromptFile(file);
      expect(read).toEqual(prompt);
      expect(hashOf(read)).toBe(hashOf(prompt));
    }),
    { numRuns: 300, examples: [[definePrompt({ template: "x", outputSchema: { ["k".repeat(2000)]: 1e21 } })]] },
  );
});
