import { expect, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { tinyFiles } from "./local/test/tiny-llama.js";
import { resolveTokenizer } from "./resolve-tokenizer.js";

test.each([
  ["o200k_base", "o200k_base", 8],
  ["gpt-4o", "o200k_base", 8],
  ["openai:gpt-5-mini", "o200k_base", 8],
  ["o3", "o200k_base", 8],
  ["gpt-oss-20b", "o200k_base", 8],
  ["openai:ft:gpt-4o-mini-2024-07-18:team::abc", "o200k_base", 8],
  ["cl100k_base", "cl100k_base", 9],
  ["gpt-4", "cl100k_base", 9],
])("%s counts by %s, and a control token is text to it", async (spec, id, tokens) => {
  const tokenizer = await resolveTokenizer(spec);
  expect([tokenizer.id, tokenizer.count("お誕生日おめでとう"), tokenizer.count("")]).toEqual([id, tokens, 0]);
  expect(tokenizer.count("<|endoftext|>")).toBe(7);
  expect(tokenizer.count("\ud800")).toBe(1);
});

test("a local model counts with its own vocabulary", async () => {
  const tokenizer = await resolveTokenizer(`local:${tempFolder(tinyFiles())}`, { cacheDir: tempFolder() });
  expect(tokenizer.count("abab")).toBe(4);
});

test.each(["anthropic:claude-sonnet-5-5", "openai:llama3.2:1b", "text-davinci-003", "constructor", ""])(
  "%j is refused by name",
  (spec) =>
    expect(resolveTokenizer(spec)).rejects.toMatchObject({
      code: "UNKNOWN_MODEL",
      message: expect.stringContaining(`"${spec}" names no tokenizer`),
    }),
);
