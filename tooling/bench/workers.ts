// The throughput of one queued evaluation on 1, 2 and 4 worker processes, against a slow scripted server. Build first.
// Usage: workers.ts [--rows 2048] [--latency 200] [--concurrency 8]
import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createWhetstone } from "@x/integration";
import { startChatServer } from "../testing/chat-server.js";
import { startPostgres } from "../testing/postgres.js";
import { labelledRows, simulatedPrompt } from "../testing/simulated.js";
import { spawnWorker } from "../testing/worker-process.js";

const { values } = parseArgs({
  options: {
    rows: { type: "string", default: "2048" },
    latency: { type: "string", default: "200" },
    concurrency: { type: "string", default: "8" },
  },
});
const [rows, latencyMs, concurrency] = [Number(values.rows), Number(values.latency), Number(values.concurrency)];
const postgres = await startPostgres();
const server = await startChatServer(() => sleep(latencyMs, "red"));

async function measure(count: number) {
  const db = await postgres.newDatabase();
  const whetstone = await createWhetstone({ db, model: "openai:scripted", baseUrl: server.url, apiKey: "app" });
  const workers = Array.from({ length: count }, (_, at) =>
    spawnWorker({ db, url: server.url, key: `worker-${at}` }, ["--concurrency", values.concurrency]),
  );
  let used = 0;
  async function evaluate(size: number) {
    const data = labelledRows(size, used);
    used += size;
    server.requests.length = 0;
    const started = performance.now();
    const { id } = await whetstone.runs.start({ kind: "evaluate", prompt: "colour", data });
    const run = await whetstone.runs.wait(id, { signal: AbortSignal.timeout(60_000 + size * latencyMs) });
    const score = data.filter(({ expected }) => expected === "red").length / size;
    if (Math.abs((run.result?.score ?? -1) - score) > 1e-9) throw new Error(`A wrong result: ${JSON.stringify(run)}`);
    const callers = new Set(server.requests.map(({ headers }) => headers.authorization)).size;
    return { seconds: (performance.now() - started) / 1000, calls: server.requests.length, callers };
  }
  try {
    await whetstone.commit("colour", simulatedPrompt);
    // Until every process has started and loaded its code, which is no part of the throughput.
    for (let tries = 0; (await evaluate(128 * count)).callers < count; tries++) {
      if (tries === 5) throw new Error(`A worker takes no part:\n${workers.map(({ log }) => log()).join("\n")}`);
    }
    return await evaluate(rows);
  } finally {
    await Promise.all(workers.map(({ end }) => end("SIGTERM")));
    await whetstone.close();
  }
}

try {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
  console.log(`${rows} rows, ${latencyMs} ms a call, ${concurrency} calls at once in each worker\n`);
  console.log(
    "| Workers | Seconds | Rows a second | Against one | Of the ceiling | Calls |\n|---|---|---|---|---|---|",
  );
  let alone: number | undefined;
  for (const count of [1, 2, 4]) {
    const { seconds, calls } = await measure(count);
    const rate = rows / seconds;
    alone ??= rate;
    const ceiling = (count * concurrency * 1000) / latencyMs;
    const cells = [
      count,
      seconds.toFixed(1),
      rate.toFixed(1),
      (rate / alone).toFixed(2),
      `${Math.round((100 * rate) / ceiling)}%`,
      calls,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  await server.close();
  await postgres.stop();
}
