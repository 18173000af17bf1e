// Two applications and three workers on a throw-away PostgreSQL, while workers are killed and the database crashes.
// The model is scripted. Build first. Usage: chaos.ts [--faults 16] [--seed 0]
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { seededRandom } from "@x/core";
import { createWhetstone } from "@x/integration";
import { startPostgres } from "../testing/postgres.js";
import { spawnWorker } from "../testing/worker-process.js";
import { audit, everything } from "./chaos/audit.js";
import { rowsFor, type Write } from "./chaos/shared.js";
import { startWitness } from "./chaos/witness.js";

const { values } = parseArgs({
  options: { faults: { type: "string", default: "16" }, seed: { type: "string", default: "0" } },
});
const random = seededRandom(Number(values.seed));
const postgres = await startPostgres();
const witness = await startWitness();
const db = await postgres.newDatabase();
const whetstone = await createWhetstone({ db, model: "openai:scripted", baseUrl: witness.url, apiKey: "control" });
const problems: string[] = [];
const writes: Write[] = [];
const counts = { spawned: 0, kills: 0, midRun: 0, crashes: 0 };

function newWorker() {
  const key = `worker-${counts.spawned++}`;
  return { key, ...spawnWorker({ db, url: witness.url, key }, ["--scan-seconds", "2", "--check-seconds", "1"]) };
}

function newApp(tag: string) {
  const child = fork(new URL("chaos/app.ts", import.meta.url), [tag, db, witness.url], {
    env: { ...process.env, NODE_NO_WARNINGS: "1" },
  });
  child.on("message", (message) => message !== "ready" && writes.push(message as Write));
  const closed = once(child, "close");
  async function end(): Promise<void> {
    if (child.connected) child.send("end");
    const [code] = await closed;
    if (code !== 0) problems.push(`Application ${tag} exited with ${code}.`);
  }
  return { ready: Promise.race([once(child, "message"), closed]), end };
}

async function until(holds: () => boolean | Promise<boolean>, seconds: number): Promise<void> {
  for (const end = Date.now() + seconds * 1000; Date.now() < end && !(await holds()); ) await sleep(100);
}

/** Two direct runs take no lock. A witness that missed their overlap would prove nothing later. */
async function checkWitness(): Promise<number> {
  const improve = (run: string) =>
    whetstone.improve("control", { data: rowsFor("control", run, 60), optimizer: "few-shot" });
  await Promise.all(["x", "y"].map(improve));
  witness.sessions.clear();
  return witness.overlaps.splice(0).length;
}

async function injectFaults(workers: ReturnType<typeof newWorker>[]): Promise<void> {
  for (let fault = 1; fault <= Number(values.faults); fault++) {
    await sleep(2000 + random() * 3000);
    await until(() => witness.optimising().length > 0, 20);
    if (fault % 4 === 0) {
      // Some outages are shorter than a lease, and some are longer.
      await postgres.restart({ hard: true, whileDown: () => sleep(counts.crashes++ % 2 === 0 ? 500 : 8000) });
      continue;
    }
    const busy = workers.findIndex(({ key }) => witness.optimising().includes(key));
    const [victim] = workers.splice(busy < 0 ? Math.floor(random() * workers.length) : busy, 1);
    await victim?.end("SIGKILL");
    counts.kills++;
    if (busy >= 0) counts.midRun++;
    // One that starts during an outage exits, as any command does. A supervisor would start it again.
    const fresh = newWorker();
    workers.push(fresh);
    await until(() => fresh.log() !== "", 60);
  }
}

try {
  for (const name of ["live", "notes", "spread", "control", "contended-0", "contended-1"]) {
    await whetstone.commit(name, "Say which colour this is about: {{text}}");
  }
  const improvement = {
    optimizer: "few-shot",
    minExecutions: 60,
    cooldownHours: 0,
    callsPerRun: 150,
    callsPerDay: 1e6,
  };
  await whetstone.configure({
    runs: { leaseSeconds: 6, keepRows: 1000 },
    improvement: { ...improvement, enabled: true },
  });
  const seen = await checkWitness();
  if (seen === 0) problems.push("The witness missed an overlap that was made on purpose.");

  const [workers, apps] = [[newWorker(), newWorker(), newWorker()], ["a", "b"].map(newApp)];
  await Promise.all(apps.map(({ ready }) => ready));
  await until(() => workers.every(({ log }) => log() !== ""), 60);
  await injectFaults(workers);
  await Promise.all(apps.map(({ end }) => end()));
  await whetstone.configure({ improvement: { enabled: false } });
  await until(async () => (await everything(whetstone.runs.list)).every(({ endedAt }) => endedAt), 600);
  // Longer than a lease, which is how long a dead worker's claim to conclude a run lasts.
  await sleep(8000);
  for (const { key, end, log } of workers)
    if ((await end("SIGTERM")) !== 0) problems.push(`${key} ended badly:\n${log()}`);

  const { table, runs, selfImprovements, ...found } = await audit(whetstone, writes, witness.calls);
  problems.push(...found.problems, ...new Set(witness.overlaps));
  const failed = runs.filter(({ state }) => state === "failed");
  console.log(
    `${counts.kills} workers killed, ${counts.midRun} of them while optimising; ${counts.crashes} database crashes\n`,
  );
  console.log("| Write | Acknowledged | Stored | Lost | Doubled |\n|---|---|---|---|---|");
  for (const row of table) console.log(`| ${Object.values(row).join(" | ")} |`);
  console.log(`\n${runs.length} runs, ${selfImprovements} of them self-improvement's; ${failed.length} failed`);
  for (const { error } of failed) console.log(`  ${error?.message}`);
  console.log(
    `${witness.overlaps.length} overlapping requests in ${witness.sessions.size} spells of optimising (${seen} in the control)`,
  );
  console.log([`${problems.length} problems`, ...problems].join("\n  "));
} finally {
  await whetstone.close();
  await witness.close();
  await postgres.stop();
}
process.exit(problems.length > 0 ? 1 : 0);
