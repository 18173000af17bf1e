// An application under load. It tells its parent of each write that was acknowledged, and ends when it is told to.
import { setTimeout as sleep } from "node:timers/promises";
import { isWhetstoneError } from "@x/core";
import { createWhetstone } from "@x/integration";
import { budget, rowsFor, type Write } from "./shared.js";

const [tag = "", db, baseUrl] = process.argv.slice(2);
const whetstone = await createWhetstone({ db, model: "openai:scripted", baseUrl, apiKey: "app" });
const acknowledge = (write: Write) => process.send?.(write);
let running = true;
process.on("message", () => {
  running = false;
});
process.on("disconnect", () => process.exit());

function outage(error: unknown): Promise<void> {
  if (isWhetstoneError(error, "STORE_FAILED")) return sleep(100);
  throw error;
}

async function again<T>(work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      await outage(error);
    }
  }
}

async function repeat(pauseMs: number, work: (n: number) => Promise<unknown>): Promise<void> {
  for (let n = 0; running; n++) await work(n).then(() => sleep(pauseMs), outage);
}

/** Each record carries a mark in its contents, so that a second copy shows under whatever id. */
async function serve(n: number): Promise<void> {
  const requests = rowsFor("live", tag, 5, 5 * n).map(async ({ text, expected }) => {
    const { id } = await whetstone.execute("live", { text }, { user: text });
    return { id, mark: text, expected };
  });
  const served = await Promise.all(requests);
  await again(whetstone.flush);
  for (const { mark } of served) acknowledge({ kind: "execution", mark });
  for (const [at, { id, mark, expected }] of served.entries()) {
    const feedback = { type: "USER_NEGATIVE", correction: expected, comment: mark } as const;
    // Feedback with an id of the caller's may be sent again. Other feedback is sent once, and only the store retries.
    if (at % 2 === 0) await again(() => whetstone.feedback(id, { ...feedback, id: `on-${id}` }));
    else await whetstone.feedback(id, feedback);
    acknowledge({ kind: "feedback", mark });
  }
}

async function commit(n: number): Promise<void> {
  const mark = `${tag}-${n}`;
  await whetstone.commit("notes", `${mark}: {{text}}`, { message: mark });
  acknowledge({ kind: "commit", mark });
}

/** Both applications ask for the same prompt at about the same time, so its runs contend. */
async function queue(n: number): Promise<void> {
  const mark = `${tag}-${n}`;
  const prompt = n % 3 === 2 ? "spread" : `contended-${n % 3}`;
  const common = { prompt: `${prompt}@1`, budget };
  const { id } = await whetstone.runs.start(
    prompt === "spread"
      ? { ...common, kind: "evaluate", data: rowsFor(prompt, mark, 260) }
      : { ...common, kind: "improve", optimizer: "few-shot", data: rowsFor(prompt, mark, 100) },
  );
  acknowledge({ kind: "run", mark, id });
}

await again(() => whetstone.served("live"));
process.send?.("ready");
await Promise.all([repeat(200, serve), repeat(500, commit), repeat(4000, queue)]);
await whetstone.close();
process.disconnect();
