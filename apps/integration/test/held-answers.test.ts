import { type Model, type ModelRequest, scriptedModel } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { createWhetstone } from "../src/index.js";

async function open(model: Model) {
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  return whetstone;
}

/** A scripted model that rambles, and among labels leans far towards "red" whatever the input. */
function leaning({ settings: { labels, labelBias = {} } = {} }: ModelRequest) {
  if (!labels) return "Let me see.";
  const labelScores = Object.fromEntries(labels.map((label) => [label, label === "red" ? 0 : -40]));
  const totalOf = (label: string) => (labelScores[label] ?? 0) + (labelBias[label] ?? 0);
  return { text: labels.reduce((a, b) => (totalOf(b) > totalOf(a) ? b : a)), labelScores };
}
const things = { red: "cherry", green: "grass", blue: "sky" };
const data = Array.from(
  { length: 150 },
  (_, n) =>
    Object.entries(things).map(([expected, thing]) => ({ text: `${thing} ${n * 7919}`, expected }))[n % 3] ?? {},
);
const prompt = { template: "Say red, green, blue or pink: {{text}}" };

test("auto holds a model that can be held to calibrated labels, and the version is served as it was proven", async () => {
  const whetstone = await open({ ...scriptedModel(leaning), holdsAnswers: true });
  const result = await whetstone.improve(prompt, { name: "colour", data, promote: true });
  expect(result).toMatchObject({
    verdict: "better",
    candidate: 1,
    baselines: { regression: { score: 1 }, lead: { lift: 0 } },
  });
  expect(result.calls - 2 * result.rows).toBeLessThan(60);

  const { settings, examples } = (await whetstone.prompts.get("colour@production")).prompt;
  expect(settings?.labels).toEqual(["blue", "green", "pink", "red"]);
  expect(examples?.pool).toHaveLength(result.split.train + result.split.validation);
  expect((await whetstone.execute("colour", { text: "the sky" })).text).toBe("blue");
  expect(result.diff).toContain("shortlist");
});

test("an answer that is no label fails, in an evaluation and live", async () => {
  const whetstone = await open(scriptedModel(() => "I think red"));
  await whetstone.commit("colour", { ...prompt, settings: { labels: ["red", "green"] } });
  await expect(whetstone.execute("colour", { text: "sky" })).rejects.toMatchObject({ code: "INVALID_OUTPUT" });
  expect((await whetstone.evaluate("colour", { data })).results[0]?.failure?.cause).toBe("invalid-output");
});

test("a server's model is not held unasked", async () => {
  const model = scriptedModel(leaning);
  await (await open(model)).improve(prompt, { name: "colour", data });
  expect(model.requests.filter(({ settings }) => settings?.labels)).toEqual([]);
});

test("objects are held to the schema that the training rows' answers have", async () => {
  const model = scriptedModel(({ outputSchema }) => (outputSchema ? '{"kind": "thing"}' : "A thing."));
  const whetstone = await open({ ...model, holdsAnswers: true });
  const rows = data.map(({ text }, n) => ({ text, expected: { kind: "thing", ...(n % 2 && { sizes: [n] }) } }));
  const { version } = await whetstone.improve(prompt, { name: "p", data: rows, scorer: "fields" });
  expect((await whetstone.prompts.get(`p@${version}`)).prompt.outputSchema).toEqual({
    type: "object",
    properties: { kind: { type: "string" }, sizes: { type: "array", items: { type: "number" } } },
    required: ["kind"],
  });
});

test("where answers are phrases of the input, the prompt can end by asking for one", async () => {
  const model = scriptedModel(({ messages }) => {
    const text = messages.at(-1)?.content ?? "";
    return /\d\.$/.test(text) ? "It is hard to say." : (/code\d+/.exec(text)?.[0] ?? "");
  });
  const rows = data.map(({ text }, n) => ({
    text: `The door opens with code${n}, near the ${text}.`,
    expected: `code${n}`,
  }));
  const { verdict, diff } = await (await open(model)).improve(
    { template: "Which code? {{text}}" },
    { name: "p", data: rows, optimizer: "instructions" },
  );
  expect([verdict, diff]).toEqual(["better", expect.stringContaining("closing")]);
});
