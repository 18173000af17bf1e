import { definePrompt, type ModelResponse, type PromptFailure, scriptedModel, WhetstoneError } from "@x/core";
import { expect, test } from "vitest";
import {
  compareEvaluations,
  createGates,
  evaluate,
  failureNotes,
  type RunOptions,
  rowsOf,
  type Scorer,
  type Task,
  tableOf,
} from "./index.js";

const prompt = definePrompt("{{n}}");
const rowsFor = (count: number) =>
  rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ n, expected: "yes" }))), { variables: ["n"] });
const answering = (answer: (n: number) => string | ModelResponse) =>
  scriptedModel(({ messages }) => answer(Number(messages[0]?.content)));
const run = (count: number, answer: (n: number) => string | ModelResponse, options: Partial<RunOptions> = {}) =>
  evaluate(prompt, { rows: rowsFor(count), model: answering(answer), ...options });
const failing = (promptFailure?: PromptFailure) => (): never => {
  throw new WhetstoneError("MODEL_FAILED", "The scripted server said no.", { promptFailure });
};
const failures = (conditions: string[], result: Parameters<ReturnType<typeof createGates>>[0]) =>
  createGates(conditions, { comparing: "verdict" in result, margin: 0.03 })(result).map((gate) => gate.failure);

const byCause = {
  "too-long": failing("too-long"),
  rejected: failing("rejected"),
  "cut-off": (): ModelResponse => ({ text: "", finishReason: "length" }),
  filtered: (): ModelResponse => ({ text: "yes", finishReason: "content-filter" }),
  refused: (): ModelResponse => ({ text: "yes", finishReason: "refusal" }),
};

test.each(Object.entries(byCause))("a row that is %s counts against the side that caused it", async (cause, fail) => {
  const baseline = await run(1000, (n) => (n % 100 < 81 ? "yes" : "no"));
  const candidate = await run(1000, (n) => (n % 100 < 7 ? fail() : n % 100 < 84 ? "yes" : "no"));
  const comparison = compareEvaluations(baseline, candidate, { margin: 0.03 });
  expect(comparison).toMatchObject({
    verdict: "worse",
    baseline: 0.81,
    candidate: 0.77,
    errors: 0,
    outcomes: {
      baseline: { answered: 1000, causes: [] },
      candidate: { answered: 930, failedByPrompt: 70, failedByProvider: 0, causes: [{ cause, rows: 70 }] },
    },
  });
  expect(comparison.broken).toHaveLength(70);
  expect(failures(["worse", "not-better", "not-within-margin", "errors"], comparison)).not.toContain(undefined);
  expect(failureNotes(comparison)).toEqual([
    {
      summary: expect.stringContaining(`70 rows of the candidate failed (${cause})`),
      example: expect.stringMatching(/^row 1: /),
    },
  ]);
  expect(failures(["errors"], compareEvaluations(candidate, baseline))).toEqual([undefined]);
});

test("an answer outside the prompt's schema fails by the prompt, and a fenced one inside it does not", async () => {
  const outputSchema = { type: "object", properties: { a: { type: "number", "x-unit": "kg" } }, required: ["a"] };
  const replies = ['{"a": 1}', '```json\n{"a": 1}\n```', '{"a": "1"}', "a is 1"];
  const { results } = await evaluate(definePrompt({ template: "{{n}}", outputSchema }), {
    rows: rowsFor(4),
    model: answering((n) => replies[n] ?? ""),
    scorer: () => ({ score: 1 }),
  });
  expect(results.map(({ score, failure }) => failure?.cause ?? score)).toEqual([
    1,
    1,
    "invalid-output",
    "invalid-output",
  ]);
  expect(results[2]?.reason).toMatch(/"output.a".*must be number/);
});

test("rows that only one side lost count for neither, and cannot prove a gain", async () => {
  const baseline = await run(1000, (n) => (n % 100 < 80 ? "yes" : "no"));
  const losing = (right: number) => run(1000, (n) => (n % 100 < 7 ? failing()() : n % 100 < right ? "yes" : "no"));
  const slight = compareEvaluations(baseline, await losing(85), { margin: 0.01 });
  expect(slight).toMatchObject({ verdict: "not-proven", noWorse: false, errors: 70, broken: [] });
  expect(slight.lift).toBeCloseTo(50 / 930);
  expect(slight.outcomes.candidate).toMatchObject({ failedByProvider: 70, causes: [{ cause: "provider" }] });
  expect(compareEvaluations(baseline, await losing(95)).verdict).toBe("better");
});

test("rows that the provider failed on are tried again after all the others", async () => {
  const asked: number[] = [];
  const flaky = (n: number) => (asked.push(n) <= 50 && n % 20 === 3 ? failing()() : "yes");
  expect(await run(50, flaky)).toMatchObject({ errors: 0, score: 1 });
  expect(asked.slice(50)).toEqual([3, 23, 43]);
  asked.length = 0;
  expect(await run(50, flaky, { retryLost: false })).toMatchObject({ errors: 3 });
});

test("a task cannot turn a failed call into an answer, unless a further call succeeds", async () => {
  const model = answering((n) => [byCause["cut-off"], byCause["too-long"], failing(), () => "yes"][n]?.() ?? "");
  const outcomes = async (task: Task) =>
    (await evaluate(prompt, { rows: rowsFor(4), model, task })).results.map(
      ({ failure, error, score }) => failure?.cause ?? error?.code ?? score,
    );
  const forgiving: Task = async ({ model, render }) =>
    (await model.generate(await render()).catch(() => {}))?.text || "yes";
  expect(await outcomes(forgiving)).toEqual(["cut-off", "too-long", "MODEL_FAILED", 1]);
  const recovering: Task = async (given) => {
    await forgiving(given);
    return (await given.model.generate(await given.render({ n: 3 }))).text;
  };
  expect(await outcomes(Object.assign(recovering, { calls: 2 }))).toEqual([1, 1, 1, 1]);
});

test("a scorer gets all of a task's steps", async () => {
  const step = { arguments: { id: 1 }, result: "shipped", reasoning: "It names an order.", error: "slow" };
  let steps: unknown;
  const scorer: Scorer = ({ toolCalls }) => {
    steps = toolCalls;
    return { score: 1 };
  };
  await run(1, String, { scorer, task: () => ({ output: "yes", trace: [{ tool: "lookup", ...step }] }) });
  expect(steps).toMatchObject([{ name: "lookup", ...step }]);
});

test("a judge's request that is too long is not held against the prompt", async () => {
  const scorer: Scorer = ({ input }) => (input.n === 0 ? failing("too-long")() : { score: 1 });
  expect((await run(2, String, { scorer })).outcomes).toMatchObject({
    failedByPrompt: 0,
    causes: [{ cause: "scorer" }],
  });
});

test("no gate passes where every answer scores 0, but a baseline at 0 can be beaten", async () => {
  const [zero, right] = [await run(300, () => "no"), await run(300, () => "yes")];
  const level = compareEvaluations(zero, zero, { margin: 0.03 });
  expect(level).toMatchObject({ verdict: "not-proven", noWorse: false });
  expect(failures(["worse", "not-within-margin", "errors"], level)).toEqual(
    Array(3).fill(expect.stringMatching(/Check that the scorer/)),
  );
  expect(failures(["below:0"], zero)).toEqual([zero.doubt]);
  expect(compareEvaluations(zero, right)).toMatchObject({ verdict: "better", doubt: undefined });
  expect((await run(40, byCause["cut-off"])).doubt).toBe("No row was answered.");
});

test("nothing is proven by a scorer that would not accept the expected answers", async () => {
  const refusing = (rows: number): Scorer =>
    Object.assign<Scorer, Partial<Scorer>>(
      ({ output, input }) => ({ score: Number(output === "yes" && Number(input.n) >= rows) }),
      {
        ideal: (output) => ({ output }),
      },
    );
  const compared = async (scorer: Scorer) =>
    compareEvaluations(await run(100, () => "no", { scorer }), await run(100, () => "yes", { scorer }));
  expect(await compared(refusing(30))).toMatchObject({
    verdict: "not-proven",
    doubt: expect.stringContaining('expected answer of 30 of the 100 rows, such as "yes" at row 1'),
  });
  expect(await compared(refusing(2))).toMatchObject({ verdict: "better", doubt: undefined });
});
