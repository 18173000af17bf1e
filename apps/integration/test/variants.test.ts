import { definePrompt, type ModelRequest, scriptedModel } from "@x/core";
import type { Optimizer } from "@x/optimizer";
import { expect, onTestFinished, test } from "vitest";
import { createWhetstone, type WhetstoneOptions } from "../src/index.js";

async function open(options: WhetstoneOptions) {
  const whetstone = await createWhetstone({ db: ":memory:", ...options });
  onTestFinished(() => whetstone.close());
  return whetstone;
}
const data = Array.from({ length: 120 }, (_, at) => ({ text: `item ${at}`, expected: at % 2 ? "odd" : "even" }));
const textOf = ({ messages }: ModelRequest) => messages.map(({ content }) => content).join("\n");
/** Right only when the request has `cue`. */
const needing = (cue: string, name: string) =>
  scriptedModel((request) => {
    const number = Number([...textOf(request).matchAll(/item (\d+)/g)].at(-1)?.[1]);
    return textOf(request).includes(cue) ? (number % 2 ? "odd" : "even") : "unsure";
  }, name);
const prompt = definePrompt({
  system: "Base.",
  template: "Parity of {{text}}",
  variants: {
    overrides: [
      { name: "alpha", family: "alpha", system: "For alpha." },
      { name: "beta", family: "beta", system: "For beta.", user: "Beta: {{text}}" },
    ],
    addOns: [{ name: "sevens", when: { variable: "text", contains: "7", family: "alpha" }, content: "Mind it." }],
  },
});

test("eval and each side of compare use the variant of their own model", async () => {
  const [alpha, beta] = [needing("For alpha.", "alpha"), needing("For beta.", "beta")];
  const whetstone = await open({ model: alpha });
  expect((await whetstone.evaluate(prompt, { data })).score).toBe(1);
  expect(await whetstone.compare(prompt, prompt, { data, candidateModel: beta })).toMatchObject({
    baseline: 1,
    candidate: 1,
  });
  expect((await whetstone.render(prompt, { text: "7" })).at(-1)?.content).toBe("Parity of 7\n\nMind it.");
});

const adding =
  (fields: object): Optimizer =>
  async (search) =>
    search.accept({ prompt: definePrompt({ ...search.best, ...fields }), origin: "edit" });

test("an improvement is served as proven to its model, and changes nothing for the others", async () => {
  const model = needing("Answers are odd or even.", "alpha");
  const whetstone = await open({ model });
  const optimizer = adding({
    sections: [{ role: "system", content: "Answers are odd or even." }, prompt.sections[1]],
    examples: [{ input: { text: "one" }, output: "odd" }],
  });
  const result = await whetstone.improve(prompt, { name: "parity", data, optimizer, promote: true });
  expect(result.verdict).toBe("better");
  const stored = (await whetstone.prompts.get("parity@production")).prompt;
  expect(stored.variants?.overrides?.map(({ name }) => name)).toEqual(["alpha", "beta", "improved for scripted:alpha"]);

  const proven = result.pairs.map(({ row }) => whetstone.render("parity@production", row.input));
  for (const messages of await Promise.all(proven))
    expect(model.requests.map((each) => each.messages)).toContainEqual(messages);
  for (const other of ["openai:alpha-2", "openai:beta", "openai:gamma"]) {
    const { render } = await open({ model: other });
    expect(await render(stored, { text: "17" })).toEqual(await render(prompt, { text: "17" }));
  }
});

test("a change that cannot be kept to one model is refused", async () => {
  const whetstone = await open({ model: needing("", "alpha") });
  const optimizer = adding({ outputSchema: { type: "string" } });
  await expect(whetstone.improve(prompt, { name: "p", data, optimizer })).rejects.toThrow(/changed "outputSchema"/);
});

test("rows from feedback that may be examples are refused before any call, since they could not be erased", async () => {
  const model = needing("", "alpha");
  const whetstone = await open({ model });
  await whetstone.commit("parity", prompt);
  const { id } = await whetstone.recordExecution("parity", { input: { text: "item 999" }, output: "even" });
  await whetstone.feedback(id, { type: "USER_NEGATIVE", correction: "odd" });
  const { rows } = await whetstone.exportFeedback("parity");
  await whetstone.configure({ improvement: { shareFeedback: ["parity"] } });
  await expect(whetstone.improve("parity", { data: [...rows, ...data] })).rejects.toThrow(/could then not be erased/);
  expect(model.requests).toEqual([]);
});
