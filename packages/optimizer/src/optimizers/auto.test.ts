import { definePrompt, type Model, type ModelRequest, render, scriptedModel } from "@x/core";
import { rowsOf, scorerNamed, tableOf } from "@x/evaluator";
import { describe, expect, test } from "vitest";
import { withSchema } from "../edits/held-answers.js";
import { layouts } from "../edits/layout.js";
import { type OptimizeOptions, optimize } from "../optimize.js";

const textOf = ({ messages }: ModelRequest) => messages.map(({ content }) => content).join("\n");
const askedIn = ({ messages }: ModelRequest) => messages.at(-1)?.content ?? "";

function rows(count: number, from: number, make: (n: number) => Record<string, string>) {
  const records = Array.from({ length: count }, (_, at) => make(from + at));
  return rowsOf(tableOf(records), { variables: Object.keys(records[0] ?? {}).filter((name) => name !== "expected") });
}

const split = (make: Parameters<typeof rows>[2]) => ({ train: rows(60, 0, make), validation: rows(40, 60, make) });

describe("descriptions of labels", () => {
  const desks = { parcel: "north", refund: "south", login: "east", screen: "west" };
  const topics = Object.entries(desks);
  const data = split((n) => ({ text: `${topics[n % 4]?.[0]} ${n}`, expected: topics[n % 4]?.[1] ?? "" }));
  const prompt = definePrompt({ system: "Choose a desk.", template: "{{text}}" });
  const model = () =>
    scriptedModel(
      (request) => new RegExp(`${askedIn(request).split(" ")[0]} is (\\w+)`).exec(textOf(request))?.[1] ?? "?",
    );
  /** Adds one rule at a time. */
  const learner = () =>
    scriptedModel((request) => {
      const known = topics.filter(([topic]) => textOf(request).includes(`${topic} is`)).length;
      return topics
        .slice(0, known + 1)
        .map(([topic, desk]) => `A ${topic} is ${desk}.`)
        .join(" ");
    });
  const run = (rewriter: Model, options: Partial<OptimizeOptions> = {}) =>
    optimize(prompt, { ...data, model: model(), rewriter, budget: { calls: 100 }, ...options });

  test("are written from training rows that were never run, each draft on top of the last", async () => {
    const rewriter = learner();
    const found = await run(rewriter);
    expect(render(found.prompt, { text: "" })[0]?.content).toContain("A screen is west.");
    expect(found.history.find((entry) => entry.prompt === found.prompt)?.origin).toBe("descriptions of the labels");
    const shown = rewriter.requests.flatMap((request) =>
      [...textOf(request).matchAll(/ (\d+)"/g)].map(([, n]) => Number(n)),
    );
    expect(new Set(shown).size).toBe(60);
    expect(Math.max(...shown)).toBe(59);
  });

  test("do not use up the search's patience before they are raced", async () => {
    expect(render((await run(learner(), { patience: 1 })).prompt, { text: "" })[0]?.content).toContain("is west");
  });

  test("are given up after three readings that mend nothing", async () => {
    const rewriter = scriptedModel(({ sample }) => `Try harder, ${sample}.`);
    await run(rewriter, { budget: { calls: 300 } });
    expect(rewriter.requests.filter((request) => textOf(request).includes("right labels"))).toHaveLength(3);
    expect(rewriter.requests).toHaveLength(4);
  });

  test("that break a rule are turned down, and nothing is built on them", async () => {
    const rewriter = scriptedModel(() => "Read {{secret}}.");
    const found = await run(rewriter);
    expect(found.history[1]?.rejected).toMatch(/new placeholder "secret"/);
    expect(rewriter.requests.filter((request) => textOf(request).includes("secret"))).toEqual([]);
  });
});

test("a model that reasons is shown its own right reasoning, where bare answers would stop it", async () => {
  const working =
    "First I take the number that is given, then I add it to itself, and then I check the sum once more. So";
  const model = scriptedModel((request) => {
    const n = Number(/\d+/.exec(askedIn(request))?.[0]);
    const shown = request.messages.filter(({ role }) => role === "assistant");
    const reasons = shown.length > 0 ? shown.every(({ content }) => content.includes(working)) : n % 2 === 0;
    return reasons ? `${working} ${2 * n}` : "-1";
  });
  const found = await optimize(definePrompt({ system: "Double it.", template: "{{text}}" }), {
    ...split((n) => ({ text: `Take ${n}.`, expected: String(2 * n) })),
    model,
    rewriter: scriptedModel(() => "Double the number."),
    scorer: await scorerNamed("number"),
    budget: { calls: 300 },
  });
  expect(found.prompt.examples?.pool.map(({ output }) => output.startsWith(working))).toEqual([true, true, true, true]);
});

describe("the question last", () => {
  const { train } = split((n) => ({ q: `Why ${n}?`, doc: `A long passage. `.repeat(9), expected: `Because ${n}` }));
  const moved = (template: string) =>
    layouts(definePrompt(template), train).map(({ prompt }) => render(prompt, { q: "Q", doc: "D" })[0]?.content);

  test.each([
    ["Be brief.\n\nAsked: {{q}}\n\nText: {{doc}}\n\nAnswer:", "Be brief.\n\nText: D\n\nAsked: Q\n\nAnswer:"],
    ["Asked: {{q}}\nText: {{doc}}", "Text: D\nAsked: Q"],
    ["<q>\n{{q}}\n</q>\n\n<doc>\n{{doc}}\n</doc>", "<doc>\nD\n</doc>\n\n<q>\nQ\n</q>"],
  ])("moves within %j", (template, text) => {
    expect(moved(template)).toEqual([text]);
  });

  test.each(["{{doc}}\n\n{{q}}", "Asked:\n{{q}}\nText:\n{{doc}}", "{{q}} {{doc}}"])("leaves %j alone", (template) => {
    expect(moved(template)).toEqual([]);
  });
});

test("a learnt schema requires no field whose place varies, since a held answer could not follow its examples", () => {
  const { train } = split((n) => ({
    text: `Row ${n}`,
    expected: n % 2 ? '{"a":1,"b":2,"z":3}' : '{"a":1,"c":2,"z":3}',
  }));
  expect(withSchema(definePrompt("{{text}}"), train)?.outputSchema?.required).toEqual(["a"]);
});
