// Whether a store loses writes to racing or killed processes.
// Usage: durability.ts [--postgres] [commits each] [kills] [seed]
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "@x/core";
import { openStore } from "@x/store";
import { build } from "tsup";
import { startJobWorker } from "../testing/jobs-workers.js";
import type { Postgres } from "../testing/postgres.js";
import { audit, pathOf, startWriter, type Write } from "../testing/store-writers.js";

const given = process.argv.slice(2).filter((argument) => argument !== "--postgres");
const [commits = 500, kills = 120, seed = 0] = given.map(Number);
if (![commits, kills, seed + 1].every((value) => Number.isInteger(value) && value > 0)) {
  console.error("Usage: durability.ts [--postgres] [commits each] [kills] [seed], all whole numbers");
  process.exit(2);
}
const random = seededRandom(seed);
const folder = mkdtempSync(join(tmpdir(), "whetstone-durability-"));
const server = process.argv.includes("--postgres")
  ? await (await import("../testing/postgres.js")).startPostgres()
  : undefined;
const locate = async (name: string) => server?.newDatabase() ?? join(folder, name);

// Compiled once, since compiling at each start would take most of the time. Here it finds the store's driver.
const cache = pathOf("../../packages/store/node_modules/.cache");
mkdirSync(cache, { recursive: true });
const outDir = mkdtempSync(join(cache, "writer-"));
const bundle = join(outDir, "store-writer.mjs");

function report(title: string, problems: string[]): void {
  console.log([`${title}: ${problems.length} problems`, ...problems].join("\n  "));
  if (problems.length > 0) process.exitCode = 1;
}

async function race(): Promise<void> {
  const file = await locate("race.db");
  const tags = ["a", "b", "c", "d"];
  const writers = await Promise.all(tags.map((tag) => startWriter([file, tag, String(commits), "commits"], bundle)));
  const order: number[] = [];
  const writes = (await Promise.all(writers.map(({ run }, at) => run(() => order.push(at))))).flat();
  const turns = order.filter((writer, at) => at > 0 && writer !== order[at - 1]).length;
  const problems = await audit(file, writes);
  if (writes.length !== tags.length * commits) problems.push("Some commits were never acknowledged.");
  report(`4 processes, ${writes.length} commits to one branch, ${turns} changes of writer`, problems);
}

async function crash(): Promise<void> {
  const file = await locate("crash.db");
  const all: Write[] = [];
  const problems = new Set<string>();
  for (let killed = 0; killed < kills; killed += 2) {
    const tags = [killed, killed + 1].filter((at) => at < kills).map((at) => `w${at}`);
    const writers = await Promise.all(tags.map((tag) => startWriter([file, tag, "Infinity"], bundle)));
    const runs = writers.map(({ run, kill }) => {
      // Counted from the start signal, a kill can fall while the store is opened; from a later write, among writes.
      const [from, delay] = [random() < 0.2 ? 0 : Math.ceil(random() * 40), random() * 50];
      const arm = (count: number) => void (count === from && setTimeout(kill, delay));
      arm(0);
      return run(arm);
    });
    const writes = (await Promise.all(runs)).flat();
    all.push(...writes);
    // Every other pair of writers meets the log that the last left, and must recover it.
    if (killed % 4 === 0) for (const problem of await audit(file, writes)) problems.add(problem);
  }
  for (const problem of await audit(file, all)) problems.add(problem);
  const counts = [...new Set(all.map(({ kind }) => kind))].map(
    (kind) => `${kind} ${all.filter((write) => write.kind === kind).length}`,
  );
  report(`${kills} kills, ${all.length} acknowledged writes (${counts.join(", ")})`, [...problems]);
}

/** Each write raises a document's revision, so a lost one shows, and a doubled one too. */
async function restarts({ newDatabase, restart }: Postgres): Promise<void> {
  const { documents, close } = await openStore(await newDatabase());
  const crashes = Math.ceil(kills / 12);
  let running = true;
  const writers = ["a", "b", "c", "d"].map(async (id) => {
    const counts = { acknowledged: 0, unknown: 0 };
    while (running) {
      try {
        await documents.write([{ kind: "count", id, at: 0, body: 0 }]);
        counts.acknowledged++;
      } catch (error) {
        if (String(error).includes("may or may not")) counts.unknown++;
        await sleep(20);
      }
    }
    return { ...counts, stored: (await documents.get("count", id))?.revision ?? 0 };
  });
  for (let at = 0; at < crashes; at++) await sleep(200 + random() * 300).then(() => restart({ hard: true }));
  running = false;
  const all = await Promise.all(writers).finally(close);
  const sum = (field: "acknowledged" | "unknown") => all.reduce((total, each) => total + each[field], 0);
  const wrong = all.filter(
    ({ acknowledged, unknown, stored }) => stored < acknowledged || stored > acknowledged + unknown,
  );
  const title = `${crashes} server crashes, ${sum("acknowledged")} acknowledged writes, ${sum("unknown")} of unknown outcome`;
  report(
    title,
    wrong.map((counts) => JSON.stringify(counts)),
  );
}

async function takeOver(url: string): Promise<void> {
  const { jobs, close } = await openStore(url);
  const doomed = startJobWorker(url, "default");
  await jobs.add([{ type: "a", payload: 0 }]);
  await doomed.firstLine;
  doomed.kill();
  const killedAt = performance.now();
  await Promise.race([
    new Promise<void>((taken) => jobs.work({ a: async () => taken() }, { concurrency: 1 })),
    sleep(60_000, undefined, { ref: false }),
  ]);
  const seconds = (performance.now() - killedAt) / 1000;
  await close();
  report(`A killed worker's job waited ${seconds.toFixed(0)} s`, seconds < 59 ? [] : ["It did not run again."]);
}

try {
  await build({
    config: false,
    silent: true,
    entry: [pathOf("store-writer.ts")],
    outDir,
    outExtension: () => ({ js: ".mjs" }),
    tsconfig: pathOf("../tsconfig.json"),
    format: "esm",
    target: "node20",
    external: ["better-sqlite3", "pg", "pg-boss"],
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  });
  await race();
  await crash();
  if (server) {
    await restarts(server);
    await takeOver(await server.newDatabase());
  }
} finally {
  await server?.stop();
  rmSync(outDir, { recursive: true });
  if (process.exitCode && !server) console.log(`The stores are kept in ${folder}`);
  else rmSync(folder, { recursive: true });
}
