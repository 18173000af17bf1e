import { expect, test } from "vitest";
import { labelledRows } from "../../../tooling/testing/simulated.js";
import { csvOf, project } from "./cli.js";

const rows = labelledRows(150);
const files = { "p.yaml": 'system: Say which colour it is.\ntemplate: "{{text}}"\n', "rows.csv": csvOf(rows) };

/** Improves a prompt on a scripted server that is right only when it is told to look closely. */
async function improvedWith(rewrite: string) {
  const { json } = await project(files, ({ model, messages }) => {
    if (model === "writer") return rewrite;
    const row = rows.find(({ text }) => text === messages.at(-1)?.content);
    return messages[0]?.content.includes("Look closely") ? (row?.expected ?? "") : "grey";
  });
  const flags = ["--data", "rows.csv", "--optimizer", "instructions", "--rewriter-model", "openai:writer"];
  return { json, result: await json("improve", "p.yaml", ...flags, "--budget", "300") };
}

test.each([
  "<think>Let me ponder.</think>\nLook closely.",
  "<think>Perhaps <instruction>Guess.</instruction></think>\n\nLook closely.",
])("of the rewriter's reply %j, the instruction alone is stored", async (rewrite) => {
  const { json, result } = await improvedWith(rewrite);
  expect(result.verdict).toBe("better");
  const { messages } = await json("render", `p@${result.version}`, "--var", "text=x");
  expect(messages.map(({ content }: { content: string }) => content)).toEqual(["Look closely.", "x"]);
});

test("a rewrite that repeats the input is rejected, however well it would score", async () => {
  const { result } = await improvedWith("Look closely at {{text}}.");
  expect(result.verdict).not.toBe("better");
  expect(result.history).toContainEqual(expect.objectContaining({ rejected: 'it repeats the placeholder "text"' }));
});
