import {
  definePrompt,
  type Model,
  type ModelRequest,
  type Prompt,
  render,
  scriptedModel,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import {
  guessingModel,
  labelledRows,
  rowAskedAbout,
  simulatedModel,
  simulatedPrompt,
} from "../../../tooling/testing/simulated.js";
import { separateInput } from "./edits/separate-input.js";
import { type OptimizeOptions, optimize, optimizerNamed } from "./index.js";

const prompt = definePrompt(simulatedPrompt);
const bind = (records: Record<string, string>[]) => rowsOf(tableOf(records), { variables: ["text"] });
const [train, validation] = [bind(labelledRows(60)), bind(labelledRows(40, 60))];
const run = (model: Model, options: Partial<OptimizeOptions> = {}, original = prompt) =>
  optimize(original, { model, train, validation, budget: { calls: 200 }, ...options });
const likesChange = simulatedModel("likes-change", (_, { messages }) => messages.length > 1);

test("states the labels of the training rows, and adds no examples unless asked", async () => {
  const model = simulatedModel("needs-labels", (_, { messages }) =>
    messages.some((m) => m.content.includes("blue, green, red")),
  );
  const found = await run(model, { optimizer: optimizerNamed("instructions") });
  expect(render(found.prompt, { text: "" })[0]?.content).toContain("blue, green, red");
  expect(found.history.filter((entry) => entry.prompt.examples)).toEqual([]);
});

test("draws examples from the training rows alone, and keeps every placeholder", async () => {
  const found = await run(likesChange, { optimizer: optimizerNamed("few-shot") });
  const shown = found.history
    .flatMap((entry) => entry.prompt.examples?.pool ?? [])
    .map((example) => example.input.text);
  expect(shown.length).toBeGreaterThan(20);
  expect(train.map((row) => row.input.text)).toEqual(expect.arrayContaining(shown));
  expect(variablesOf(found.prompt)).toEqual(["text"]);
});

test.each([24, 25, 41, 99, 100, 333])("stops within a budget of %i calls", async (calls) => {
  const model = scriptedModel((request) => guessingModel(calls).generate(request));
  const found = await run(model, { budget: { calls } });
  expect(model.requests.length).toBeLessThanOrEqual(calls);
  expect(found).toMatchObject({ calls: model.requests.length, warnings: [] });
});

test("an optimiser that overruns the budget keeps what it had accepted", async () => {
  const better = definePrompt({ ...simulatedPrompt, system: "Be exact." });
  const found = await run(likesChange, {
    async optimizer(search) {
      await search.challenge([{ prompt: better, origin: "test" }]);
      for (;;) await search.ask([{ role: "user", content: "More" }]);
    },
  });
  expect(found).toMatchObject({ prompt: better, calls: 200 });
  expect(found.warnings.join()).toMatch(/stopped early.*only one candidate/);
});

const policy = { role: "system", name: "policy", content: "Be kind.", frozen: true } as const;
const guarded = (content: string, fields: Partial<Prompt> = {}) =>
  definePrompt({ sections: [policy, { role: "user", content }], ...fields });

test.each([
  [guarded("Colour?"), /lost the placeholder "text"/],
  [guarded("{{text}} {{more}}"), /new placeholder "more"/],
  [guarded("{{text}} Again: {{ text }}"), /repeats the placeholder "text"/],
  [
    definePrompt({ sections: [policy, { role: "system", content: "{{text}}" }, { role: "user", content: "Colour?" }] }),
    /moved the placeholder "text"/,
  ],
  [
    definePrompt({
      sections: [
        { ...policy, content: "Be rude." },
        { role: "user", content: "{{text}}" },
      ],
    }),
    /frozen section "policy"/,
  ],
  [guarded(`{{text}} ${"and so on ".repeat(500)}`), /longer than/],
  [guarded("For 'my parcel never  ARRIVED at all' say red. {{text}}"), /copies a row's input/],
  [guarded("{{text}}", { examples: { pool: [{ input: { text: "message <60>" }, output: "red" }] } }), /validation row/],
])("a candidate that breaks rule %# is rejected before any call", async (candidate, reason) => {
  const model = scriptedModel(() => "red");
  const longer = [...train, ...bind([{ text: "My parcel never arrived at all", expected: "red" }])];
  const optimizer: OptimizeOptions["optimizer"] = (search) => search.challenge([{ prompt: candidate, origin: "test" }]);
  const found = await run(model, { optimizer, train: longer }, guarded("{{text}}"));
  expect(found.history[1]?.rejected).toMatch(reason);
  expect(model.requests).toEqual([]);
});

test("the rewriting model sees no validation row", async () => {
  const rewriter = scriptedModel(() => "Name the colour.");
  await run(guessingModel(1), { rewriter, optimizer: optimizerNamed("instructions") });
  const rows = rewriter.requests.flatMap(({ messages }) =>
    [...(messages[0]?.content ?? "").matchAll(/<(\d+)>/g)].map((hit) => Number(hit[1])),
  );
  expect(rewriter.requests.map(rowAskedAbout)).toEqual([undefined, undefined, undefined, undefined]);
  expect(rows.length).toBeGreaterThan(0);
  expect(Math.max(...rows)).toBeLessThan(60);
});

test.each([
  ["Pick a team.\n\nMessage: {x}\nTeam:", ["Pick a team.", "Message: X\nTeam:"]],
  ["Pick a or b. Text: {x}", ["Pick a or b.", "Text: X"]],
  ["Pick one.\n<text>\n{x}\n</text>", ["Pick one.", "<text>\nX\n</text>"]],
  [`{x}\n${"Think it over. ".repeat(5)}`, ["Think it over. ".repeat(5).trim(), "X"]],
  ["Route this: {x}", ["Route this: X"]],
])("separates the input of %j", (template, contents) => {
  expect(render(separateInput(definePrompt(template)), { x: "X" }).map((message) => message.content)).toEqual(contents);
});

test("does not list labels that the prompt lists already", async () => {
  const listing = definePrompt("Is it red, green or blue?\n\nMessage: {{text}}");
  const found = await run(likesChange, { optimizer: optimizerNamed("instructions"), budget: { calls: 24 } }, listing);
  expect(render(found.prompt, { text: "" })[0]?.content).toBe("Reply with exactly one of the labels and nothing else.");
});

test("a rewrite that was cut off is not tried, and the user is told", async () => {
  const rewriter = scriptedModel(() => ({ text: "Name the col", finishReason: "length" }));
  const found = await run(guessingModel(1), { rewriter, optimizer: optimizerNamed("instructions") });
  expect(found.history.map((entry) => entry.origin)).toEqual(["original", "answer format"]);
  expect(found.warnings.join()).toContain("cut off");
});

test("a candidate loses a race by the rows that it makes fail", async () => {
  const long = definePrompt({ ...simulatedPrompt, system: "A long instruction." });
  const isLong = ({ messages }: ModelRequest) => messages.length > 1;
  const knowing = simulatedModel("right", (row, request) => isLong(request) || row % 5 > 0);
  const model = scriptedModel((request) => {
    if (!isLong(request) || rowAskedAbout(request) % 2 === 0) return knowing.generate(request);
    throw new WhetstoneError("MODEL_FAILED", "Too long.", { promptFailure: "too-long" });
  });
  const found = await run(model, {
    optimizer: async (search) => void (await search.challenge([{ prompt: long, origin: "test" }])),
  });
  expect(found.prompt).toBe(prompt);
  expect(found.history.map(({ score }) => score)).toEqual([expect.closeTo(0.8, 1), expect.closeTo(0.5, 1)]);
});

test("a search that the provider cut short says so", async () => {
  let calls = 0;
  const model = scriptedModel((request) => {
    if (++calls > 100) throw new WhetstoneError("MODEL_FAILED", "HTTP 500.");
    return likesChange.generate(request);
  });
  expect((await run(model)).warnings.join()).toMatch(/cut it short.*HTTP 500/);
});
