import { type ModelRequest, scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { labelOf, rowAskedAbout } from "../../../tooling/testing/simulated.js";
import { createWhetstone } from "../src/index.js";

const prompt = { template: "Say which colour this message is about.\n\nMessage: {{text}}" };
const textOf = (row: number) => `message <${row}>, call 555-${String(7919 * (row + 200)).slice(-4)}`;
const sentence = "Please hand this to Wilhelmina in accounts";

/** Feedback from 200 users, on a scripted model that is right once it has examples or a list of labels. */
async function withFeedback({ rewrite = "Name it.", helps = /never/, correction = labelOf } = {}) {
  const model = scriptedModel((request: ModelRequest) => {
    const row = rowAskedAbout(request);
    if (row === undefined) return rewrite;
    const isHelped = request.messages.length > 3 || helps.test(request.messages[0]?.content ?? "");
    return isHelped ? labelOf(row) : "unsure";
  });
  const whetstone = await createWhetstone({ db: ":memory:", model });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("colour", prompt);
  for (let row = 0; row < 200; row++) {
    const metadata = { language: row % 2 ? "en" : "de", ...(row > 0 && { conversation: row >> 1 }), text: "own" };
    const execution = { id: `e${row}`, user: `user ${row}`, input: { text: textOf(row) }, output: "unsure", metadata };
    await whetstone.recordExecution("colour", execution);
    await whetstone.feedback(`e${row}`, { type: "USER_NEGATIVE", correction: correction(row) });
  }
  const rows = async () => (await whetstone.exportFeedback("colour")).rows;
  const improve = async (options = {}) =>
    whetstone.improve("colour", { data: await rows(), budget: { calls: 500 }, promote: true, ...options });
  const sent = async () => JSON.stringify(await whetstone.render("colour", { text: "Hello" }));
  return { whetstone, model, rows, improve, sent };
}

test("no user's text reaches another's request, and the run says what allowing it would offer", async () => {
  const { model, improve, sent } = await withFeedback();
  const { warnings } = await improve();
  expect(await sent()).not.toContain("555");
  expect(model.requests.filter(({ messages }) => messages.length > 2)).toEqual([]);
  expect(warnings).toContainEqual(expect.stringMatching(/nearest row's label scores.*improvement.shareFeedback/));
  expect((await improve({ optimizer: "few-shot" })).warnings[0]).toContain("No examples were tried");
});

test("the host can allow examples for one prompt", async () => {
  const { whetstone, improve, sent } = await withFeedback();
  await whetstone.configure({ improvement: { shareFeedback: ["another"] } });
  expect((await improve()).promoted).toBe(false);
  await whetstone.configure({ improvement: { shareFeedback: ["colour"] } });
  expect((await improve()).promoted).toBe(true);
  expect(await sent()).toContain("555");
});

test("only the rows that a reviewer cleared become examples", async () => {
  const { whetstone, improve, sent } = await withFeedback();
  for (let row = 0; row < 40; row++) {
    const review = { verdict: "correct", correction: labelOf(row), shareable: row < 20 } as const;
    await whetstone.reviews.add({ target: { executionId: `e${row}` }, ...review });
  }
  await improve({ optimizer: "few-shot" });
  const shown = Array.from((await sent()).matchAll(/<(\d+)>/g), ([, row]) => Number(row));
  expect(shown.length).toBeGreaterThan(1);
  expect(Math.max(...shown)).toBeLessThan(20);
});

test("an optimiser of your own cannot show a user's row either", async () => {
  const { improve } = await withFeedback();
  const { history } = await improve({
    optimizer: (search) => {
      const pool = search.train.slice(0, 2).map(({ input, expected }) => ({ input, output: expected }));
      return search.challenge([{ prompt: { ...search.best, examples: { pool } }, origin: "own" }]);
    },
  });
  expect(history[1]?.rejected).toBe("it shows a user's own text as an example");
});

test.each([[[]], [["colour"]]])(
  "a correction that is a sentence enters no wording, with %j allowed",
  async (shareFeedback) => {
    const correction = (row: number) => (row % 20 === 0 ? `${sentence} ${"ABCDEFGHIJ"[row / 20]}` : labelOf(row));
    const { whetstone, improve, sent } = await withFeedback({ helps: /labels/, correction });
    await whetstone.configure({ improvement: { shareFeedback } });
    expect((await improve({ optimizer: "instructions" })).promoted).toBe(true);
    expect(await sent()).toContain("else: blue, green, red");
    expect(await sent()).not.toContain("Wilhelmina");
  },
);

test("rows keep their user and metadata, to group and slice by", async () => {
  const { rows, improve } = await withFeedback({ helps: /labels/ });
  expect(await rows()).toContainEqual({
    text: textOf(3),
    expected: "red",
    user: "user 3",
    language: "en",
    conversation: 1,
    "metadata.text": "own",
    whetstone_feedback: expect.any(String),
  });
  const { breakdowns } = await improve({ group: "conversation", by: "language" });
  expect(breakdowns).toMatchObject([{ column: "language", slices: [{ lift: 1 }, { lift: 1 }] }]);
});

test("prose from feedback needs a scorer to be named", async () => {
  const { whetstone, model, rows, improve } = await withFeedback({ correction: (row) => `${sentence} ${row}` });
  await expect(improve()).rejects.toThrow(/prose.*rubric:/s);
  await expect(whetstone.runs.start({ kind: "evaluate", prompt: "colour", data: "feedback" })).rejects.toThrow("prose");
  expect(model.requests).toEqual([]);
  expect(await whetstone.evaluate("colour", { data: await rows(), scorer: "f1" })).toMatchObject({ rows: 200 });
});
