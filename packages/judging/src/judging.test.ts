import { type BlindPair, definePrompt, memoryDocuments, scriptedModel, WhetstoneError } from "@x/core";
import { rowsOf, scorerNamed, tableOf } from "@x/evaluator";
import { describe, expect, test } from "vitest";
import { answererOf, createJudging, modelReview, type Result, type Review, standingOf } from "./index.js";

const times = (count: number, result: Result) => Array<Result>(count).fill(result);
const usual = { alpha: 0.025, margin: 0 };

describe("the standing", () => {
  test("same answers dilute the lift, and delay no verdict", () => {
    const bare = standingOf(times(50, "wins"), usual);
    const diluted = standingOf(
      times(50, "wins").flatMap((win) => [...times(9, "same"), win]),
      usual,
    );
    expect([bare.verdict, diluted.verdict, diluted.wins]).toEqual(["better", "better", bare.wins]);
    expect(diluted.lift).toBeCloseTo(0.1);
    expect(diluted.interval[1]).toBeLessThan(0.5);
  });

  test("a skip counts against whichever side would win", () => {
    for (const result of ["wins", "losses"] as const) {
      const halves = times(200, result).flatMap((each) => [each, "unjudged" as const]);
      expect(standingOf(halves, usual).verdict).toBe("not-proven");
    }
  });

  test("same answers alone prove a margin", () => {
    const standing = standingOf(times(2000, "same"), { alpha: 0.025, margin: 0.05 });
    expect(standing).toMatchObject({ verdict: "not-proven", noWorse: true, isSettled: true });
    expect(standing.rows).toBeLessThan(150);
  });
});

/** Scripted prompts that answer the input numbered `n`. */
async function setUp(answer: (side: string, n: number) => string, { inputs = 200, scorer = "" } = {}) {
  const clock = { now: 0 };
  const recorded: string[] = [];
  const looks = { peek: async () => 1, record: async ({ key }: { key: string }) => recorded.push(key) };
  const judging = createJudging({
    store: { documents: memoryDocuments(), looks },
    now: () => ++clock.now,
    newId: () => "secret",
  });
  const model = scriptedModel(({ messages }) => {
    const [side = "", n] = messages[0]?.content.split(" ") ?? [];
    return answer(side, Number(n));
  });
  const sideOf = (version: string) => [definePrompt(`${version} {{n}}`), { model }] as const;
  const answerer = answererOf(sideOf("old"), sideOf("new"), scorer ? await scorerNamed(scorer) : undefined);
  const versionOf = (version: string) => ({ name: "p", version, number: 1, model: model.id });
  const rows = rowsOf(tableOf(Array.from({ length: inputs }, (_, n) => ({ n }))), {
    variables: ["n"],
    answersOptional: true,
  });
  const start = (given = rows) =>
    judging.start({ baseline: versionOf("old"), candidate: versionOf("new"), rows: given, setup: {} });
  const { id } = await start();
  const as = (reviewer: string) => ({ reviewer, answerer: () => answerer });
  const review = (how: Review) => judging.review(id, { ...as("a"), review: how });
  return { judging, id, as, review, model, clock, recorded, start, rows };
}

const fixesAQuarter = (side: string, n: number) => (n % 4 > 0 || side === "new" ? "right" : "wrong");
const careful = ({ left }: BlindPair) => (left === "right" ? "left" : "right");

test("only differing answers are shown, on both sides, and the model is called little further than was read", async () => {
  const { review, model, judging, id, recorded } = await setUp(fixesAQuarter);
  const shown: BlindPair[] = [];
  expect([model.requests, recorded]).toEqual([[], []]);
  const result = await review((pair) => careful(shown[shown.push(pair) - 1] as BlindPair));
  await judging.idle();
  expect(result).toMatchObject({ state: "ended", verdict: "better", nearness: 1, losses: 0, judgments: shown.length });
  expect(shown.every(({ input }) => Number(input.n) % 4 === 0)).toBe(true);
  expect(new Set(shown.map(({ left }) => left)).size).toBe(2);
  expect(model.requests.length).toBeLessThan(2 * (result.rows + 20));
  expect(recorded).toHaveLength(1);
  expect((await judging.judgments(id))[0]).toMatchObject({ reviewer: "a", preferred: "candidate" });
});

test("a reviewer who always takes the left side proves nothing", async () => {
  const { review } = await setUp(fixesAQuarter);
  expect(await review(() => "left")).toMatchObject({ state: "ended", verdict: "not-proven", judgments: 50, rows: 200 });
});

test("a stopped test goes on at the same pair, whatever the order of the rows, and undo brings one back", async () => {
  const { review, start, rows, id } = await setUp(fixesAQuarter);
  const seen: number[] = [];
  const replies = ["left", "right", "undo", "stop", "stop"] as const;
  const scripted: Review = ({ number }) => replies[seen.push(number) - 1] ?? "stop";
  expect((await review(scripted)).judgments).toBe(1);
  expect((await start(rows.toReversed())).id).toBe(id);
  await review(scripted);
  expect(seen.slice(3)).toEqual([seen[1], seen[1]]);
});

test("reviewers never share a pair, and one that is abandoned goes to another", async () => {
  const { judging, id, as, clock } = await setUp(fixesAQuarter, { inputs: 12 });
  const turns = await Promise.all(["a", "b", "c", "d"].map((name) => judging.next(id, as(name))));
  expect(new Set(turns.flatMap(({ pair }) => pair?.number ?? [])).size).toBe(3);
  expect(turns.filter(({ waitingFor }) => waitingFor === "reviewers")).toHaveLength(1);

  clock.now += 600_000;
  const pair = (await judging.next(id, as("e"))).pair?.number ?? 0;
  const first = "abcd"[turns.findIndex((turn) => turn.pair?.number === pair)] as string;
  await expect(judging.give(id, { reviewer: first, pair, choice: "left" })).rejects.toMatchObject({ code: "CONFLICT" });
  await judging.give(id, { reviewer: "e", pair, choice: "left" });
  await expect(judging.give(id, { reviewer: "e", pair, choice: "left" })).rejects.toMatchObject({ code: "CONFLICT" });
  await expect(judging.undo(id, as(first))).rejects.toMatchObject({ code: "CONFLICT" });
});

test("an outage loses no input, while one input that always fails is counted as unjudged", async () => {
  let isDown = true;
  const { review, judging, id } = await setUp(
    (_, n) => {
      if (isDown || n === 7) throw new WhetstoneError("MODEL_FAILED", "It is down.");
      return "same";
    },
    { inputs: 30 },
  );
  await expect(review(careful)).rejects.toThrow("It is down.");
  expect((await judging.get(id)).rows).toBe(0);
  isDown = false;
  expect(await review(careful)).toMatchObject({ state: "ended", same: 29, unjudged: 1 });
});

test("a scorer says which long answers are the same, and without one it is a preference test", async () => {
  const long = (side: string, n: number) =>
    `The ${side} prompt works it out at some length, step by step, and gets ${n}.`;
  expect(await (await setUp(long, { inputs: 20, scorer: "number" })).review(careful)).toMatchObject({
    same: 20,
    judgments: 0,
  });
  expect((await (await setUp(long, { inputs: 20 })).review(() => "equal")).sentence).toContain("blind preference test");
});

test("a model is asked in both orders, so its taste for the first answer is a tie", async () => {
  const { review } = await setUp(fixesAQuarter, { inputs: 20 });
  const judge = scriptedModel(() => '{"better":"first"}');
  expect(await review(modelReview("Is right", { judge }))).toMatchObject({ ties: 5, wins: 0, losses: 0 });
  expect(judge.requests).toHaveLength(10);
});
