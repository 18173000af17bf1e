import { type ModelResponse, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import * as z from "zod";
import { branch, interact, reject, sample, search, tool } from "./index.js";

const inTurn = (...answers: (string | ModelResponse)[]) => {
  let turn = 0;
  return scriptedModel(() => answers[turn++] ?? "");
};
const calling = (...calls: [string, unknown][]): ModelResponse => ({
  text: "I need a tool.",
  toolCalls: calls.map(([name, input], at) => ({ id: `c${at}`, name, arguments: input })),
});
const ask = { prompt: "An even number?", answer: z.int() };
const halve = tool({
  parameters: z.object({ n: z.int() }),
  async run({ n }) {
    if (n % 2) throw new Error("Odd.");
    return n / 2;
  },
});

test("tool results, tool faults, parse errors and rejections are all fed back and counted", async () => {
  const round = calling(["halve", { n: 8 }], ["halve", { n: 3 }], ["halve", "{broken"], ["toString", {}]);
  const model = inTurn(round, "four", "3", "4");
  const seen: number[] = [];
  const strategy = () =>
    interact({
      ask,
      tools: { halve },
      check(number, { rejected }) {
        seen.push(rejected);
        return number % 2 ? reject("That is odd.") : `got ${number}`;
      },
    });
  const solution = await search(strategy, { model }).first();
  expect(solution?.value).toMatchObject({ value: "got 4", rejected: 2, toolRounds: 1 });
  expect(seen).toEqual([1, 2]);
  const told = model.requests[3]?.messages.filter(({ role }) => role !== "assistant").map(({ content }) => content);
  expect(told?.join("|")).toMatch(
    /^An even number\?\|4\|Error: Odd\.\|Error: Correct the.*\|Error: There is no tool.*\|That is not valid JSON.*\|That is odd\.$/s,
  );
  expect(model.requests[0]?.tools).toMatchObject([{ name: "halve", parameters: { required: ["n"] } }]);
  expect(solution?.steps[1]).toEqual({ tool: "halve", arguments: { n: 8 }, result: 4, reasoning: "I need a tool." });
});

test("tools and checks may be strategies, and going back runs no tool twice", async () => {
  let runs = 0;
  const model = scriptedModel(({ messages }) =>
    messages.length === 1 ? calling(["count", {}], ["pick", {}]) : (messages.at(-1)?.content ?? ""),
  );
  const parameters = z.object({});
  const strategy = () =>
    interact({
      ask,
      tools: { count: tool({ parameters, run: () => ++runs }), pick: tool({ parameters, run: () => branch([1, 2]) }) },
      *check(number) {
        return number * (yield* branch([1, 10]));
      },
    });
  expect((await search(strategy, { model }).all()).map(({ value }) => value.value)).toEqual([1, 10, 2, 20]);
  expect(runs).toBe(1);
});

test("a conversation that gets nowhere ends, and names its limit", async () => {
  const stubborn = search(() => interact({ ask }), { model: inTurn(), prompting: sample() });
  expect([await stubborn.all(), stubborn.spent.calls, stubborn.limitsHit]).toEqual([[], 4, ["maxRejections"]]);
  const model = scriptedModel(() => calling(["halve", { n: 2 }]));
  const busy = search(() => interact({ ask, tools: { halve }, maxToolRounds: 2 }), { model });
  expect([await busy.all(), busy.spent.calls, busy.limitsHit]).toEqual([[], 3, ["maxToolRounds"]]);
});
