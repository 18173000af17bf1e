import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf, scriptedModel } from "@x/core";
import { formatPrompt } from "@x/versioning";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { labelOf, rowAskedAbout, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone } from "../src/index.js";

const users = ["user-one", "user-two"] as const;
const textOf = (row: number) => `=private-${row % 2 ? "two" : "one"} <${row}>`;

/** Two users have corrected 120 answers. The scripted model is right only with examples, and else repeats its input. */
async function start(format = "jsonl") {
  const model = scriptedModel((request) =>
    request.messages.length > 3 ? labelOf(rowAskedAbout(request) ?? 0) : `${request.messages.at(-1)?.content}`,
  );
  const folder = tempFolder();
  const whetstone = await createWhetstone({
    model,
    db: join(folder, "store.db"),
    config: { improvement: { shareFeedback: ["colour", "copy"] } },
  });
  onTestFinished(() => whetstone.close());
  const { id: version } = await whetstone.commit("colour", simulatedPrompt);
  const rows = Array.from({ length: 120 }, (_, row) => ({ row, id: `e${row}`, user: users[row % 2] }));
  await whetstone.records.addBatch({
    executions: rows.map(({ row, ...rest }) => ({ ...rest, name: "colour", version, input: { text: textOf(row) } })),
    feedback: rows.map(({ row, id }) => ({ executionId: id, type: "USER_NEGATIVE", correction: labelOf(row) })),
  });
  const data = join(tempFolder(), `rows.${format}`);
  await whetstone.exportFeedback("colour", { out: data });
  const stored = () =>
    Buffer.concat(readdirSync(folder).map((file) => readFileSync(join(folder, file)))).toString("latin1");
  const improve = (ref = "colour") => whetstone.improve(ref, { data, optimizer: "few-shot", promote: true });
  const served = async () => JSON.stringify(await whetstone.render("colour@production", { text: "new" }));
  return { whetstone, model, data, stored, improve, served };
}

test.each(["jsonl", "csv"])("from %s rows, what was proven is served until its user is erased", async (format) => {
  const { whetstone, model, data, stored, improve, served } = await start(format);
  if (format === "csv") expect(readFileSync(data, "utf8")).not.toMatch(/(^|,)"?=/m);
  const result = await improve();
  expect(result.verdict).toBe("better");
  const proven = model.requests.at(-1) ?? { messages: [] };
  const text = textOf(rowAskedAbout(proven) ?? 0);
  expect(await whetstone.render("colour@production", { text })).toEqual(proven.messages);
  expect(await served()).toMatch(/private-one/);
  expect(JSON.stringify(await whetstone.prompts.get("colour@production"))).not.toContain("private");
  expect((await improve("colour@1")).version).toBe(result.version);
  expect(stored()).toContain("private-one");

  expect(await whetstone.records.erase(users[0])).toMatchObject({ executions: 60, feedback: 60 });
  expect(stored()).not.toMatch(/private-one|user-one/);
  expect(await served()).toMatch(/private-two/);
  expect((await whetstone.explain("colour@production", { text, txet: "" })).warnings).toEqual([
    expect.stringContaining("examples were erased"),
    'The prompt has no variable "txet".',
  ]);
  expect(await served()).not.toMatch(/private-one/);
  const { id, prompt, parents } = await whetstone.prompts.get("colour@production");
  expect(hashOf({ prompt, parents })).toBe(id);

  // The exported file still holds the erased rows, and must not bring them back.
  expect((await whetstone.evaluate("colour@1", { data })).warnings.join()).toContain("no answer is cached");
  expect((await improve("colour@1")).warnings.join()).toContain("60 rows was deleted");
  expect(stored()).not.toMatch(/private-one/);
});

test("a version's examples stay erasable through runs on other rows, files and copies", async () => {
  const { whetstone, stored, improve, served } = await start();
  await improve();
  const before = await served();
  expect((await whetstone.records.clear({ name: "colour" })).kept).toBeGreaterThan(0);
  expect(await served()).toBe(before);

  const { prompt } = await whetstone.prompts.get("colour@production");
  const file = join(tempFolder({ "copy.yaml": await formatPrompt(prompt) }), "copy.yaml");
  expect((await whetstone.commit("copy", { file })).prompt).toEqual(prompt);
  const parrot = scriptedModel(({ messages }) => (messages[0]?.content === "Again." ? "x" : JSON.stringify(messages)));
  const data = Array.from({ length: 60 }, (_, row) => ({ text: `public ${row}`, expected: "x" }));
  const result = await whetstone.improve("colour@production", {
    name: "other",
    data,
    model: { ...parrot, id: "scripted:parrot" },
    optimizer: async (search) => {
      const sections = [{ role: "system", content: "Again." } as const, ...search.best.sections.slice(-1)];
      await search.challenge([{ prompt: { ...search.best, sections }, origin: "reworded" }]);
    },
  });
  expect(result.version).not.toBe(result.baselineVersion);
  expect((await whetstone.prompts.get(`other@${result.version}`)).prompt.examples).toEqual(prompt.examples);

  for (const user of users) await whetstone.records.erase(user);
  expect(stored()).not.toContain("private");
});

test("feedback takes an execution that is yet to come, or a version, and is redacted", async () => {
  const whetstone = await createWhetstone({ db: ":memory:", redact: (text) => text.replace(/\d/g, "#") });
  onTestFinished(() => whetstone.close());
  const { id: version } = await whetstone.commit("p", "{{text}}");
  await whetstone.feedback("e", { type: "USER_NEGATIVE", correction: "billing" });
  await whetstone.recordExecution("p", { id: "e", input: { text: "card 1234" } });
  expect(await whetstone.feedback({ prompt: "p@1" }, { type: "TIMEOUT" })).toMatchObject({ name: "p", version });
  expect((await whetstone.exportFeedback("p")).rows).toMatchObject([{ text: "card ####", expected: "billing" }]);
  await expect(whetstone.feedback({ prompt: "q" }, { type: "TIMEOUT" })).rejects.toMatchObject({ code: "NOT_FOUND" });
});
