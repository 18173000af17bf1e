// What `execute` adds to a model call, and its memory, on a SQLite file with the default configuration.
// npm run script -- tooling/bench/execute.ts [EXECUTIONS of the long run]
import { strictEqual } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { type Model, seededRandom } from "@x/core";
import { createWhetstone } from "@x/integration";
import { openStore } from "@x/store";
import { ordinaryTexts } from "./injection/texts.js";

const long = Number(process.argv[2] ?? 1_000_000);
const [warmUp, timed] = [5000, 30_000];
setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");

const texts = await ordinaryTexts();
const random = seededRandom("execute");

/** Makes texts of `bytes` bytes, each of pieces drawn anew. A copy, so that it is flat like a request's. */
function writer(pieces: readonly string[] = [], bytes = 1024): () => string {
  return () => {
    let text = "";
    while (text.length < bytes) text += `${pieces[Math.floor(random() * pieces.length)]} `;
    return Buffer.from(text)
      .toString("utf8", 0, bytes)
      .replace(/\ufffd$/, "");
  };
}
const [messages, prose] = [writer(texts.Banking77), writer(texts["XQuAD, English"])];

/** A scripted model that answers at once, with one of the ordinary texts. */
const answers = texts.Banking77 ?? [];
const model: Model = {
  id: "scripted:instant",
  generate: async () => ({
    text: answers[Math.floor(random() * answers.length)] ?? "",
    usage: { inputTokens: 280, outputTokens: 15 },
  }),
};

const folder = mkdtempSync(join(tmpdir(), "whetstone-execute-"));
const db = await openStore(join(folder, "store.db"));
const whetstone = await createWhetstone({ model, db });
let executions = 0;

function execute(name: string, text: string) {
  return whetstone.execute(name, { text }, { user: `user ${executions++ % 50_000}` });
}

/** In microseconds. The mean is of all calls and the last flush, so it holds every write. */
async function time(call: (text: string) => Promise<unknown>, next: () => string, count: number) {
  const times = new Float64Array(count);
  for (let at = 0; at < count; at++) {
    const text = next();
    const start = performance.now();
    await call(text);
    times[at] = (performance.now() - start) * 1000;
  }
  const start = performance.now();
  await whetstone.flush();
  const mean = times.reduce((sum, each) => sum + each, (performance.now() - start) * 1000) / count;
  times.sort();
  return [...[0.5, 0.9, 0.99].map((share) => times[Math.floor(count * share)] ?? 0), mean];
}

async function row(title: string, name: string, next: () => string) {
  await time((text) => execute(name, text), next, warmUp);
  const bare = await time((content) => model.generate({ messages: [{ role: "user", content }] }), next, timed);
  const ours = await time((text) => execute(name, text), next, timed);
  console.log(`| ${title} | ${ours.map((micros, at) => (micros - (bare[at] ?? 0)).toFixed(0)).join(" | ")} |`);
}

async function countStored(): Promise<number> {
  let count = 0;
  for (let page = await db.feedback.executions({ limit: 1000 }); page.length > 0; ) {
    count += page.length;
    page = await db.feedback.executions({ limit: 1000, after: page.at(-1) });
  }
  return count;
}

try {
  const system = "You work at a bank's help desk. Answer the customer in one sentence.";
  for (const name of ["plain", "split"]) {
    const { id } = await whetstone.commit(name, { system, template: "The customer writes: {{text}}" });
    await whetstone.promote(`${name}@${id}`);
  }
  await whetstone.startRollout(
    "split",
    (await whetstone.commit("split", { system, template: "Message: {{text}}" })).id,
  );

  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log("| µs added, 1 KB of input | median | p90 | p99 | mean, with the writes |\n|---|---|---|---|---|");
  await row("customers' messages", "plain", messages);
  await row("Wikipedia prose", "plain", prose);
  await row("customers' messages, under a rollout", "split", messages);
  await whetstone.configure({ screening: { input: "off", output: "off" } });
  await row("customers' messages, screening off", "plain", messages);
  await whetstone.configure({ screening: null });

  console.log(
    "\n| Further executions | heap after collection, MiB | resident, MiB | median, µs | mean, µs |\n|---|---|---|---|---|",
  );
  for (let part = 1; part <= 5 && long > 0; part++) {
    const [median = 0, , , mean = 0] = await time((text) => execute("plain", text), messages, Math.ceil(long / 5));
    collect();
    const { heapUsed, rss } = process.memoryUsage();
    const cells = [(heapUsed / 2 ** 20).toFixed(1), (rss / 2 ** 20).toFixed(0), median.toFixed(0), mean.toFixed(0)];
    console.log(`| ${(part * Math.ceil(long / 5)).toLocaleString("en")} | ${cells.join(" | ")} |`);
  }
  const [stored, { recorder }] = [await countStored(), await whetstone.health()];
  console.log(`\n${executions} executions, ${stored} in the store. Dropped: ${JSON.stringify(recorder.dropped)}`);
  strictEqual(stored, executions);
} finally {
  await whetstone.close().finally(() => db.close());
  rmSync(folder, { recursive: true });
}
