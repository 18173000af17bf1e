// The built `whetstone serve` on a small store and a large one: how long a prompt waits while it does heavy work, and
// how long the dashboard's first pages take. Then a host's event loop while another process holds SQLite's lock.
// npm run script -- tooling/bench/stalls.ts [--executions N] [--only sqlite|postgres|lock]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { getsCandidate, scriptedModel } from "@x/core";
import type { ExecutionInput, FeedbackInput } from "@x/feedback";
import { createWhetstone } from "@x/integration";
import { startChatServer } from "../testing/chat-server.js";
import { startPostgres } from "../testing/postgres.js";

const { values: flags } = parseArgs({
  options: { executions: { type: "string", default: "1000000" }, only: { type: "string" } },
});
const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
const day = 86_400_000;
const now = Date.now();
const ticket = (at: number) => ({ text: `Order ${at} came late and was charged twice.`, expected: `team ${at % 7}` });

let manyPrompts: Promise<string> | undefined;
async function exportPrompts(): Promise<string> {
  const whetstone = await createWhetstone({ db: ":memory:" });
  for (let at = 0; at < 5000; at++) await whetstone.commit(`p${at}`, `Prompt ${at}: {{text}}`);
  await whetstone.exportTo(join(folder, "prompts.jsonl")).finally(whetstone.close);
  return join(folder, "prompts.jsonl");
}

/** Ten days of traffic, with feedback on a tenth of it. The last 6% belong to a rollout that was never checked. */
async function fill(db: string, size: number): Promise<void> {
  const timeOf = (at: number) => Math.floor(now - day / 8 - 10 * day * (1 - at / size));
  const whetstone = await createWhetstone({ db, clock: () => timeOf(0.94 * size) });
  const versions: string[] = [];
  for (const name of ["triage", "rolled"]) {
    versions.push((await whetstone.commit(name, "Route: {{text}}")).id);
    await whetstone.promote(name);
  }
  const candidate = await whetstone.commit("rolled", "Sort: {{text}}");
  const { id: rollout } = await whetstone.startRollout("rolled", 2);
  manyPrompts ??= exportPrompts();
  await whetstone.importFrom(await manyPrompts);
  for (let from = 0; from < size; from += 2000) {
    const [executions, feedback]: [ExecutionInput[], FeedbackInput[]] = [[], []];
    for (let at = from; at < Math.min(size, from + 2000); at++) {
      const [id, user, { text, expected }] = [String(at).padStart(9, "0"), `user-${at % 19_997}`, ticket(at)];
      const version = getsCandidate({ id: rollout, share: 0.5 }, user) ? candidate.id : String(versions[1]);
      const of =
        at < 0.94 * size ? { name: "triage", version: String(versions[0]) } : { name: "rolled", version, rollout };
      executions.push({ id, at: timeOf(at), user, input: { text }, output: "sales", ...of });
      if (at % 10 === 0)
        feedback.push({ executionId: id, at: timeOf(at), type: "USER_NEGATIVE", correction: expected });
    }
    await whetstone.records.addBatch({ executions, feedback });
  }
  await whetstone.configure({ improvement: { enabled: true, minExecutions: 10, minSuccess: 0.99 } });
  await whetstone.close();
}

const views = {
  prompts: "/v1/prompts?limit=25",
  runs: "/v1/runs",
  rollouts: "/v1/rollouts",
  "recent feedback": "/v1/feedback?name=triage&limit=25",
  "review queue": "/v1/reviews/queue?name=triage",
  "failure patterns": "/v1/feedback/patterns?name=triage&limit=10&window=2000",
  dataset: "/v1/feedback/dataset?name=triage&limit=25&window=2000",
  "feedback plot": `/v1/feedback/trend?name=triage&since=${now - 30 * day}&stepMs=${day}&steps=30`,
};

async function measure(db: string, modelUrl: string): Promise<Record<string, number>> {
  const options = ["--port=0", "--json", "--rate=1000000", `--db=${db}`, "--model=openai:scripted", "--embedder=none"];
  const child = spawn(process.execPath, [near("../../apps/cli/bin/whetstone.js"), "serve", ...options], {
    env: { OPENAI_BASE_URL: modelUrl },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const figures: Record<string, number> = {};
  try {
    const { url } = JSON.parse(String(await once(child.stdout, "data")));
    async function call(path: string, method = "GET", body?: object) {
      const headers = { "content-type": "application/json" };
      const reply = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
      if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
      return reply.json();
    }
    async function timed(path: string): Promise<number> {
      const start = performance.now();
      await call(path);
      return performance.now() - start;
    }
    async function until(path: string, isDone: (reply: Record<string, { state: string }[]>) => unknown) {
      while (!isDone(Object(await call(path)))) await sleep(500);
    }
    const idle = () => until("/v1/runs", ({ items }) => items?.every(({ state }) => !/queued|running/.test(state)));
    const data = Array.from({ length: 400 }, (_, at) => ticket(at));
    const actions: Record<string, () => Promise<unknown>> = {
      "start-up, with the rollout's check and the worker's scan": () =>
        until("/v1/runs", ({ items }) => items?.length).then(idle),
      "the Dataset tab": () => call(views.dataset),
      "failure patterns of all feedback": () => call("/v1/feedback/patterns?name=triage"),
      "erasing a user who has no records": () => call("/v1/users/nobody", "DELETE"),
      "Langfuse's list of 5,000 prompts": () => call("/api/public/v2/prompts"),
      improve: () =>
        call("/v1/runs", "POST", { kind: "improve", prompt: "triage", data, budget: { calls: 1000 } }).then(idle),
    };
    await timed("/v1/prompts/p1/served");
    for (const [name, act] of Object.entries(actions)) {
      let [isDone, longest] = [false, 0];
      const acting = act().finally(() => (isDone = true));
      for (; !isDone; await sleep(5)) longest = Math.max(longest, await timed("/v1/prompts/p1/served"));
      await acting;
      figures[`longest wait during ${name}`] = longest;
    }
    for (const [name, path] of Object.entries(views)) {
      const times = [];
      for (let round = 0; round < 5; round++) times.push(await timed(path));
      figures[`first page of ${name}`] = times.sort((a, b) => a - b)[2] ?? 0;
    }
    return figures;
  } finally {
    child.kill();
    await once(child, "exit");
  }
}

async function compare(title: string, locate: (size: number) => Promise<string>): Promise<void> {
  const model = await startChatServer(() => "sales");
  const sizes = [10_000, Number(flags.executions)];
  const columns: Record<string, number>[] = [];
  for (const size of sizes) {
    const db = await locate(size);
    await fill(db, size);
    columns.push(await measure(db, model.url));
  }
  await model.close();
  console.log(`\n| ${title}, ms | ${sizes.map((size) => size.toLocaleString("en")).join(" | ")} |\n|---|---|---|`);
  for (const name of Object.keys(columns[0] ?? {}))
    console.log(`| ${name} | ${columns.map((each) => each[name]?.toFixed(0)).join(" | ")} |`);
}

async function underLock(): Promise<void> {
  const db = join(folder, "locked.db");
  const whetstone = await createWhetstone({ db, model: scriptedModel(() => "sales") });
  await whetstone.commit("triage", "Route: {{text}}");
  await whetstone.execute("triage", { text: "Hello" });
  await whetstone.flush();
  const hold = `const db = require("better-sqlite3")(process.argv[1]).exec("begin immediate");
    console.log(); setTimeout(() => db.close(), 12000)`;
  const holder = spawn(process.execPath, ["-e", hold, db], { cwd: near("../../packages/store") });
  await once(holder.stdout, "data");
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  let calls = 1;
  for (; holder.exitCode === null; calls++, await sleep(10))
    await whetstone.execute("triage", { text: ticket(calls).text });
  await whetstone.flush();
  delays.disable();
  const stored = (await whetstone.records.performance({ name: "triage", window: calls }))[0]?.executions;
  console.log(`\nLocked for 12 s: longest pause ${(delays.max / 1e6).toFixed(0)} ms, ${stored} of ${calls} stored.`);
  await whetstone.close();
}

const wanted = (part: string) => (flags.only ?? part) === part;
try {
  if (wanted("lock")) await underLock();
  if (wanted("sqlite")) await compare("SQLite", async (size) => join(folder, `${size}.db`));
  if (wanted("postgres")) {
    const postgres = await startPostgres({ fsync: false });
    await compare("PostgreSQL", () => postgres.newDatabase()).finally(postgres.stop);
  }
} finally {
  rmSync(folder, { recursive: true });
}
