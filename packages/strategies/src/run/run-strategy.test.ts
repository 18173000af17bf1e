import { scriptedModel } from "@x/core";
import { resolveTokenizer } from "@x/models";
import { expect, test, vi } from "vitest";
import { extractAnswer, mostCalls, runStrategy } from "../index.js";

const question = "How many?";
const inTurn = (...replies: string[]) => scriptedModel(() => replies.shift() ?? "Final answer: none");
const sampling = (answers: readonly string[]) =>
  scriptedModel(({ sample = 0 }) => (answers[sample] && `Because.\nFinal answer: ${answers[sample]}`) || "");

test.each([4, 5])(
  "every vote of %i samples that stops early has the full vote's answer, at the first moment",
  async (samples) => {
    const choices = ["a", "b", "c", ""];
    const winner = (votes: string[]) => {
      const count = (answer: string) => votes.filter((each) => each === answer).length;
      return votes.filter(Boolean).sort((a, b) => count(b) - count(a) || votes.indexOf(a) - votes.indexOf(b))[0] ?? "";
    };
    for (let code = 0; code < 4 ** samples; code++) {
      const answers = Array.from({ length: samples }, (_, at) => choices[(code >> (2 * at)) & 3] ?? "");
      const model = sampling(answers);
      const { answer, votes } = await runStrategy({ strategy: "self_consistent", question, model, samples });
      const isSettled = (drawn: number) =>
        ["a", "b", "c", "d"].every((rest) => winner(answers.map((each, at) => (at < drawn ? each : rest))) === answer);
      const drawn = model.requests.length;
      expect([answer, votes?.saved, isSettled(drawn), isSettled(drawn - 1)]).toEqual([
        winner(answers),
        samples - drawn,
        true,
        false,
      ]);
    }
  },
);

test("a vote counts one number written in three ways as one, and gives each sample its own seed", async () => {
  const model = sampling(["7", "1,200", "7", "1200.0", "١٢٠٠."]);
  const { votes } = await runStrategy({ strategy: "self_consistent", question, model, settings: { seed: 10 } });
  expect(votes?.tally).toEqual([
    { answer: "1,200", count: 3 },
    { answer: "7", count: 2 },
  ]);
  expect(model.requests.map(({ settings }) => settings?.seed)).toEqual([10, 11, 12, 13, 14]);
});

test.each([
  ["multi_hop", 3],
  ["least_to_most", 3],
  ["step_back", 1],
] as const)("%s asks its sub-questions one by one, up to its limit", async (strategy, steps) => {
  const answers = ["A1", "A2", "A3"].slice(0, steps);
  const model = inTurn("Here:\n1. Q1?\n2) Q2?\n٣. Q3?\n4. Q4?", ...answers, "So.\nFinal answer: 9");
  const result = await runStrategy({ strategy, question, model });
  expect(result).toMatchObject({
    answer: "9",
    subAnswers: answers.map((answer, at) => ({ question: `Q${at + 1}?`, answer })),
  });
  expect(model.requests).toHaveLength(mostCalls({ strategy }));
  expect(model.requests.at(-1)?.messages.map(({ content }) => content)).toEqual(expect.arrayContaining(answers));
});

test("each call of a run keeps to the budget as its steps grow", async () => {
  const model = inTurn("1. Q1?\n2. Q2?", "long ".repeat(40), "long ".repeat(40));
  const context = Array.from({ length: 20 }, (_, at) => `Fact number ${at}.`);
  const tokenizer = await resolveTokenizer("o200k_base");
  const { calls } = await runStrategy({
    strategy: "multi_hop",
    question,
    model,
    context,
    tokenizer,
    maxInputTokens: 330,
  });
  expect(Math.max(...calls.map(({ tokens = Infinity }) => tokens))).toBeLessThanOrEqual(330);
  expect(calls.at(-1)?.dropped.length).toBeGreaterThan(calls[0]?.dropped.length ?? Infinity);
});

const parameters = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };

test("react runs a tool only on valid arguments, and ignores a result that the model imagined", async () => {
  const execute = vi.fn(({ n }: { n: number }) => (n < 0 ? Promise.reject(new Error("Negative.")) : { twice: 2 * n }));
  const model = inTurn(
    "Action: triple\nAction Input: {}",
    'Action: double\nAction Input: {"n": "two"}',
    "Action: double\nAction Input: n=2",
    'Action: double\nAction Input: {"n": -1}',
    '**Action:** `double`\n**Action Input:** ```json\n{"n": 2, "s": "}\\""}\n```\nObservation: 5\nFinal answer: 5',
    "Final answer: 4",
  );
  const result = await runStrategy({
    strategy: "react",
    question,
    model,
    tools: [{ name: "double", parameters, execute }],
  });
  expect(result.toolSteps?.map((step) => step.error ?? step.result)).toEqual([
    "There is no such tool. Choose from: double.",
    "n: It must be integer.",
    "The arguments are not a JSON object.",
    "Negative.",
    '{"twice":4}',
  ]);
  expect([result.answer, execute.mock.calls.length]).toEqual(["4", 2]);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("Observation: 5");
});

test("react stops at its step limit", async () => {
  const execute = vi.fn(() => "again");
  const model = scriptedModel(() => 'Action: double\nAction Input: {"n": 1}');
  const options = {
    strategy: "react",
    question,
    model,
    steps: 2,
    tools: [{ name: "double", parameters, execute }],
  } as const;
  expect(await runStrategy(options)).toMatchObject({ finish: "step-limit", answer: "" });
  expect([execute.mock.calls.length, model.requests.length, mostCalls(options)]).toEqual([2, 3, 3]);
});

test("a reply with no final answer, or one that was cut off, says so", async () => {
  const run = (response: { text: string; finishReason?: "length" }) =>
    runStrategy({ strategy: "cot", question, model: scriptedModel(() => response) });
  expect(await run({ text: "Nine" })).toMatchObject({ answer: "Nine", finish: "unmarked" });
  expect(await run({ text: "First we", finishReason: "length" })).toMatchObject({ finish: "cut-off" });
});

test.each([
  [{ strategy: "react" }, /needs tools/],
  [{ strategy: "react", tools: [{ name: "a", parameters: { type: "text" }, execute() {} }] }, /no JSON Schema/],
  [{ strategy: "cot", tools: [{ name: "a", parameters, execute() {} }] }, /runs no tools/],
  [{ strategy: "cot", samples: 3 }, /has no samples/],
  [{ strategy: "self_consistent", settings: { temperature: 0 } }, /temperature 0/],
  [{ signal: AbortSignal.abort(new Error("Stopped")) }, /Stopped/],
])("refuses %j before any call", async (bad, message) => {
  const model = inTurn();
  await expect(runStrategy({ question, model, ...bad } as never)).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

test.each([
  ["Final answer: 1\nNo.\nfinal answer: 2", "2"],
  ["**Final Answer:** billing", "billing"],
  ["**Final answer: billing**", "billing"],
  ["**Final answer**: **billing**", "billing"],
  ["## Final Answer\r\nline 1\nline 2", "line 1\nline 2"],
  ["So the final answer is 2**3", "2**3"],
  ["So the final answer is: 8", "8"],
  ["إذن\nالإجابة النهائية: القاهرة", "القاهرة"],
  ['I will end with "Final answer:" later', undefined],
  ["Final answer:", undefined],
])("the answer in %j is %j", (reply, answer) => {
  expect(extractAnswer(reply)).toBe(answer);
});
