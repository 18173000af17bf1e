import { type Model, scriptedModel } from "@x/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { guessingModel, labelledRows, simulatedPrompt } from "../../../tooling/testing/simulated.js";
import { createWhetstone } from "../src/index.js";

async function open(model: Model = guessingModel(1)) {
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("colour", simulatedPrompt);
  return whetstone;
}
const data = labelledRows(200);

test("criteria improve and prove a prompt on rows with no answers", async () => {
  const model = scriptedModel(({ messages }) => (messages[0]?.content === "Shout." ? "LOUD" : "quiet"));
  const rewriter = scriptedModel(({ messages }) => {
    const request = messages[0]?.content ?? "";
    return request.includes("<winner>")
      ? `<winner>${request.includes('"A":"LOUD"') ? "A" : "B"}</winner>`
      : "<instruction>Shout.</instruction>";
  }, "rewriter");
  const judge = scriptedModel(
    ({ messages }) => JSON.stringify({ score: Number(messages.at(-1)?.content.includes("LOUD")) }),
    "judge",
  );
  const result = await (await open(model)).improve("colour", {
    data: data.map(({ text }) => ({ text })),
    optimizer: "prefpo",
    criteria: "Written in capitals.",
    rewriter,
    judge,
  });
  expect(result).toMatchObject({ verdict: "better", baseline: 0, candidate: 1 });
  expect(JSON.stringify(judge.requests[0])).toContain("Written in capitals.");
});

test("with criteria, the rows are read once", async () => {
  const rows = data.map(({ text }) => ({ text }));
  const first = vi.fn(() => ({ text: "first" }));
  Object.defineProperty(rows, 0, { get: first });
  const estimate = await (await open()).estimate("colour", { data: rows, optimizer: "prefpo", criteria: "Short." });
  expect(estimate.callsPerRow.baseline).toBe(2);
  expect(first).toHaveBeenCalledOnce();
});

test("a margin may be 0, as in a comparison, but not 1", async () => {
  const whetstone = await open();
  const options = { data, budget: { calls: 80 }, promote: true };
  expect(await whetstone.improve("colour", { ...options, margin: 0 })).toMatchObject({ margin: 0, promoted: false });
  await expect(whetstone.improve("colour", { ...options, margin: 1 })).rejects.toThrow(/from 0 to below 1/);
});

test("criteria and traces that nothing reads are reported", async () => {
  const { warnings } = await (await open()).estimate("colour", {
    data,
    criteria: "Short.",
    traces: [{ input: "a", steps: [] }],
  });
  expect(warnings.join()).toMatch(/criteria are not used.*traces are not used/);
});
