import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, type PromptFields, type PromptInput, render } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyPrompt } from "../../../../tooling/testing/any-prompt.js";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { mergePrompts, type Resolutions } from "./merge-prompts.js";

const merge = (base: PromptInput, ours: PromptInput, theirs: PromptInput, options?: Resolutions) =>
  mergePrompts({ base, ours, theirs }, options);

test("clean merges and conflicts agree with git merge-file", async () => {
  const folder = tempFolder();
  const edit = fc.record({
    at: fc.nat(24),
    remove: fc.nat(2),
    insert: fc.array(fc.constantFrom("x", "y", "z", ""), { maxLength: 2 }),
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const seen = { clean: 0, conflict: 0 };
  await fc.assert(
    fc.asyncProperty(edits, edits, async (...sides) => {
      // Paragraphs of distinct lines, with the blank lines that make an edit's place uncertain.
      const base = Array.from({ length: 24 }, (_, at) => (at % 4 === 3 ? "" : `rule ${at}`));
      const edited = sides.map((side) =>
        side.reduce((lines, { at, remove, insert }) => lines.toSpliced(at, remove, ...insert), base),
      );
      const [old = "", ours = "", theirs = ""] = [base, ...edited].map((lines) => lines.join("\n"));
      for (const [file, text] of Object.entries({ old, ours, theirs })) writeFileSync(join(folder, file), `${text}\n`);
      const git = spawnSync("git", ["merge-file", "-p", "ours", "old", "theirs"], { cwd: folder, encoding: "utf8" });
      expect(git.error).toBeUndefined();
      const { prompt } = await merge(old, ours, theirs);
      expect(prompt && `${render(prompt)[0]?.content}\n`).toBe(git.status === 0 ? git.stdout : undefined);
      seen[prompt ? "clean" : "conflict"]++;
    }),
    { numRuns: Number(process.env.MERGE_RUNS ?? 200) },
  );
  expect(Math.min(seen.clean, seen.conflict)).toBeGreaterThan(30);
}, 300_000);

test("a change on one side, or the same on both, is the result", async () => {
  await fc.assert(
    fc.asyncProperty(anyPrompt, anyPrompt, async (a, b) => {
      for (const { prompt } of [await merge(a, a, b), await merge(a, b, a), await merge(a, b, b)])
        expect(prompt).toEqual(b);
    }),
    { numRuns: 50 },
  );
});

test("any conflicts have paths of their own, and can be resolved by them", async () => {
  await fc.assert(
    fc.asyncProperty(anyPrompt, anyPrompt, anyPrompt, async (a, b, c) => {
      const paths = (await merge(a, b, c)).conflicts.map(({ path }) => path);
      expect(new Set(paths).size).toBe(paths.length);
      const { conflicts } = await merge(a, b, c, {
        resolutions: Object.fromEntries(paths.map((path) => [path, "ours"])),
      });
      expect(conflicts.filter(({ path }) => paths.includes(path))).toEqual([]);
    }),
    { numRuns: 100 },
  );
});

test("conflicting lines come back as data, and take a side or new text", async () => {
  const sides = ["a\nb\nc\nd", "a\nB\nc\nd", "a\nβ\nc\nD"] as const;
  const path = "sections.user.content:2";
  expect(await merge(...sides)).toEqual({
    conflicts: [{ path, kind: "text", base: "b\n", ours: "B\n", theirs: "β\n" }],
  });
  expect((await merge(...sides, { prefer: "ours" })).prompt).toEqual(definePrompt("a\nB\nc\nD"));
  expect((await merge(...sides, { resolutions: { [path]: { value: "both" } } })).prompt).toEqual(
    definePrompt("a\nboth\nc\nD"),
  );
  await expect(merge(...sides, { resolutions: { typo: "ours" } })).rejects.toThrow(path);
  await expect(merge(...sides, { resolutions: { [path]: { value: 3 } } })).rejects.toThrow("by text");
});

const named = (...texts: string[]) => ({
  sections: texts.map((content) => ({ role: "system" as const, name: content.slice(0, 1), content })),
});

test("an edit follows a section that the other side moved", async () => {
  expect((await merge(named("a", "b", "c"), named("c", "a", "b"), named("a", "b", "c!"))).prompt).toEqual(
    definePrompt(named("c!", "a", "b")),
  );
  const chat = (...texts: string[]) => ({ messages: texts.map((content) => ({ role: "user" as const, content })) });
  expect((await merge(chat("ask"), chat("first", "ask"), chat("ask!"))).prompt).toEqual(
    definePrompt(chat("first", "ask!")),
  );
});

test("removing what the other side edited conflicts, and so does adding at one place", async () => {
  const sides = [named("a", "b", "c"), named("a", "c"), named("a", "b!", "c")] as const;
  expect((await merge(...sides)).conflicts).toMatchObject([{ path: "sections.b", ours: undefined }]);
  expect((await merge(...sides, { prefer: "theirs" })).prompt).toEqual(definePrompt(sides[2]));
  const added = [named("a"), named("a", "b"), named("a", "c")] as const;
  expect((await merge(...added)).conflicts).toMatchObject([
    { kind: "order", ours: ["a", "b", "c"], theirs: ["a", "c", "b"] },
  ]);
  expect((await merge(...added, { prefer: "theirs" })).prompt).toEqual(definePrompt(named("a", "c", "b")));
});

test("settings, tools, schemas and examples merge by their parts", async () => {
  const make = (settings: PromptFields["settings"], ...keys: string[]) => ({
    template: "{{x}}",
    settings,
    tools: keys.map((name) => ({ name, parameters: {} })),
    outputSchema: { properties: Object.fromEntries(keys.map((key) => [key, {}])), required: keys },
    examples: keys.map((x) => ({ input: { x }, output: x })),
  });
  const { prompt } = await merge(
    make({ seed: 1 }, "a", "b"),
    make({}, "b", "c"),
    make({ seed: 1, topP: 1 }, "a", "b", "constructor"),
  );
  expect(prompt).toEqual(definePrompt(make({ topP: 1 }, "b", "c", "constructor")));
  const answered = (output: string, seed: number) => ({
    template: "{{x}}",
    settings: { seed },
    examples: [{ input: { x: 1 }, output }],
  });
  const { conflicts } = await merge(answered("a", 1), answered("b", 2), answered("c", 3));
  expect(conflicts.map(({ path }) => path)).toEqual(['examples.pool.{"x":1}', "settings.seed"]);
});

test("variables survive a change of syntax", async () => {
  expect((await merge("a\n\nb", "a {x}\n\nb", "a\n\nb {{y}}")).prompt).toEqual(definePrompt("a {{x}}\n\nb {{y}}"));
});

test("clean changes that make no valid prompt together are a conflict", async () => {
  const examples = [{ input: { x: 1 }, output: "1" }];
  const result = await merge("{{x}}", "{{x}} {{y}}", { template: "{{x}}", examples }, { prefer: "ours" });
  expect(result.conflicts).toMatchObject([{ kind: "prompt", problem: expect.stringContaining('"y"') }]);
});
