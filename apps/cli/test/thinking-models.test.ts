import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createWhetstone, type Whetstone } from "@x/integration";
import { expect, onTestFinished, test } from "vitest";
import { type ChatRequest, startChatServer } from "../../../tooling/testing/chat-server.js";
import {
  type Answering,
  likeOpenAiReasoning,
  likeQwen3,
  likeThinkingClaude,
} from "../../../tooling/testing/provider-servers.js";
import { project } from "./cli.js";

const advice = "Look closely and name the team.";

/** A scripted model that routes a third of the tickets rightly, and all of them once it has advice or examples. */
function routing(tickets: string): Answering {
  const teams = new Map(
    Array.from(tickets.matchAll(/^"?(.+?)"?,(\w+)$/gm), ([, text = "", team = ""]) => [
      text.replaceAll('""', '"'),
      team,
    ]),
  );
  return ({ messages }: ChatRequest) => {
    const all = messages.map(({ content }) => content).join("\n");
    const last = messages.at(-1)?.content ?? "";
    if (all.includes("Grade the answer.")) return JSON.stringify({ pass: last.length % 2 === 0 });
    if (all.includes("<winner>")) return "<feedback>Name the team.</feedback><winner>B</winner>";
    if (all.includes('"expected"') && all.includes("JSON") && !all.includes("<instruction>")) {
      return JSON.stringify({ text: `A ticket of ${all.length} characters`, expected: "billing" });
    }
    const text = /Message: (.*)/.exec(last)?.[1] ?? "";
    const team = teams.get(text);
    if (!team) return `<instruction>${advice}</instruction>`;
    const isHelped = all.includes(advice) || messages.some(({ role }) => role === "assistant");
    return isHelped || text.length % 3 === 0 ? team : "I cannot tell";
  };
}

const servers = [
  ["a plain model", "openai:plain", (answer: Answering) => answer],
  ["an OpenAI reasoning model", "openai:reasoning", likeOpenAiReasoning],
  ["a thinking Claude", "anthropic:thinking", likeThinkingClaude],
  ["Qwen3 with tags", "openai:qwen3", likeQwen3],
] as const;

type Step = (whetstone: Whetstone, prompt: { file: string }, data: string) => Promise<unknown>;

const evaluating =
  (scorer?: string): Step =>
  async (whetstone, prompt, data) => {
    const { score, outcomes, results } = await whetstone.evaluate(prompt, { data, scorer, budget: { calls: 840 } });
    return { score, outcomes, outputs: results.map(({ output }) => output) };
  };

const improving =
  (optimizer: string, more: object = {}): Step =>
  async (whetstone, prompt, data) => {
    const run = await whetstone.improve(prompt, { data, optimizer, budget: { calls: 260 }, ...more });
    const history = run.history.map(({ origin, score, rejected }) => ({ origin, score, rejected }));
    return { verdict: run.verdict, version: run.version, lift: run.lift, calls: run.calls, history };
  };

const tracing = {
  async task({ model, render }: { model: { generate(request: never): Promise<{ text: string }> }; render(): never }) {
    const { text } = await model.generate(await render());
    return { output: text, trace: [{ tool: "route", reasoning: "Read the message." }] };
  },
};
const gains = { verdict: "better" };
const searches = { history: expect.toSatisfy((history: unknown[]) => history.length > 1) };

const steps: [name: string, step: Step, onPlainModel: object][] = [
  ["eval", evaluating(), { score: expect.closeTo(0.33, 1), outcomes: { answered: 420 } }],
  ["a judge", evaluating("rubric:Names a team"), { score: expect.closeTo(0.5, 0), outcomes: { answered: 420 } }],
  [
    "examples",
    async (whetstone, prompt) => (await whetstone.draftExamples(prompt, { count: 2 })).records,
    [{ expected: "billing" }, { expected: "billing" }],
  ],
  ...["auto", "instructions", "few-shot", "knn-few-shot", "gepa", "mipro", "meta-prompt"].map(
    (name): [string, Step, object] => [name, improving(name), gains],
  ),
  ["section-hints", improving("section-hints"), searches],
  ["compress", improving("compress"), searches],
  ["strategy", improving("strategy"), searches],
  ["prefpo", improving("prefpo", { criteria: "Names the right team" }), searches],
  ["cot-distillation", improving("cot-distillation", tracing), searches],
];

test.each(steps)("%s gives on scripted thinking models what it gives on a plain one", async (_, step, onPlainModel) => {
  const { run, folder } = await project({});
  await run("init");
  const data = join(folder, "tickets.csv");
  const answer = routing(readFileSync(data, "utf8"));
  const results: Record<string, unknown> = {};
  for (const [name, model, like] of servers) {
    const server = await startChatServer(like(answer));
    const whetstone = await createWhetstone({ db: ":memory:", model, baseUrl: server.url, env: {} });
    onTestFinished(() => whetstone.close().then(server.close));
    results[name] = await step(whetstone, { file: join(folder, "triage.yaml") }, data);
  }
  const plain = results["a plain model"];
  expect(plain).toMatchObject(onPlainModel);
  expect(results).toEqual(Object.fromEntries(servers.map(([name]) => [name, plain])));
});
