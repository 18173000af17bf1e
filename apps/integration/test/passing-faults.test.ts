import { expect, onTestFinished, test } from "vitest";
import { type ChatReply, type ChatRequest, startChatServer } from "../../../tooling/testing/chat-server.js";
import { tempFolder } from "../../../tooling/testing/files.js";
import { likeOpenAiReasoning } from "../../../tooling/testing/provider-servers.js";
import { createWhetstone } from "../src/index.js";

const data = Array.from({ length: 100 }, (_, n) => ({ n, expected: "yes" }));
const [baseline, candidate] = [{ template: "Old {{n}}" }, { template: "New {{n}}" }];
const rowOf = ({ messages }: ChatRequest) => Number(/\d+$/.exec(messages[0]?.content ?? ""));
const isNew = ({ messages }: ChatRequest) => messages[0]?.content.startsWith("New");
const reply = (content: string, more: { finish_reason?: string; model?: string }): ChatReply => ({
  status: 200,
  body: { model: more.model, choices: [{ message: { content }, finish_reason: more.finish_reason ?? "stop" }] },
});

/** Each facade that this opens is like a new process on the same store and scripted server. */
async function serving(answer: Parameters<typeof startChatServer>[0]) {
  const server = await startChatServer(answer);
  onTestFinished(() => server.close());
  const db = `${tempFolder({})}/store.db`;
  return async () => {
    const whetstone = await createWhetstone({ db, model: "openai:scripted", baseUrl: server.url, env: {} });
    onTestFinished(() => whetstone.close());
    return whetstone;
  };
}

test.each([
  ["blank replies", ""],
  ["rejections", { status: 400, body: { error: { message: "Model unloaded." } } }],
])("a burst of %s during the baseline proves no gain", async (_, trouble) => {
  let requests = 0;
  const open = await serving((request) => {
    if (++requests > 20 && requests <= 60) return trouble;
    return rowOf(request) < (isNew(request) ? 75 : 85) ? "yes" : "no";
  });
  const result = await (await open()).compare(baseline, candidate, { data });
  expect(result).toMatchObject({ verdict: "worse", baseline: 0.85, candidate: 0.75 });
});

test("a prompt that always draws blank replies is asked only a few times more", async () => {
  const open = await serving((request) => (isNew(request) ? "yes" : ""));
  expect(await (await open()).compare(baseline, candidate, { data })).toMatchObject({ verdict: "better", calls: 203 });
});

test("a model that is replaced between the two sides proves no gain", async () => {
  let requests = 0;
  const open = await serving((request) => {
    const isReplaced = ++requests > 100;
    return reply(rowOf(request) < (isReplaced ? 90 : 50) ? "yes" : "no", { model: isReplaced ? "later" : "earlier" });
  });
  expect(await (await open()).compare(baseline, candidate, { data })).toMatchObject({ baseline: 0.9, candidate: 0.9 });
});

test("reasoning that was cut off is no answer in a later run either", async () => {
  const open = await serving((request) =>
    rowOf(request) < 50 ? "Hm.</think>\n\nno" : reply("It might be yes, or", { finish_reason: "length" }),
  );
  for (const cachedCalls of [0, 50]) {
    const result = await (await open()).evaluate(baseline, { data, scorer: "contains" });
    expect(result).toMatchObject({ score: 0, cachedCalls, outcomes: { failedByPrompt: 50 } });
  }
});

test("a refused setting is told of in a run from the cache too", async () => {
  const open = await serving(likeOpenAiReasoning(() => "yes"));
  for (const calls of [2, 0]) {
    const result = await (await open()).evaluate(
      { ...baseline, settings: { temperature: 0 } },
      { data: data.slice(0, 2) },
    );
    expect(result).toMatchObject({ calls, warnings: [expect.stringContaining('refuses "temperature"')] });
  }
});

test("two prompts that fail on most rows are not proven level", async () => {
  const open = await serving((request) => (rowOf(request) < 3 ? "yes" : reply("", { finish_reason: "length" })));
  const result = await (await open()).compare(baseline, candidate, { data, margin: 0.05 });
  expect(result).toMatchObject({ noWorse: false, doubt: "97 of the 100 rows failed for both prompts." });
});
