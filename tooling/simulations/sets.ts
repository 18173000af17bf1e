// Whether a request meets half of a set of prompts while another process moves it and is killed. Usage: sets.ts [--postgres]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Model, seededRandom } from "@x/core";
import { createWhetstone } from "@x/integration";

const kills = 20;
const folder = mkdtempSync(join(tmpdir(), "whetstone-sets-"));
const server = process.argv.includes("--postgres")
  ? await (await import("../testing/postgres.js")).startPostgres()
  : undefined;
const db = (await server?.newDatabase()) ?? join(folder, "sets.db");
const model: Model = {
  id: "scripted",
  generate: ({ messages }) => sleep(2, { text: messages[0]?.content.slice(2) ?? "" }),
};
const open = () => createWhetstone({ db, model, config: { serving: { refreshSeconds: 0.02 } } });
// The two calls of a request go to two hosts, each with a cache of its own.
const hosts = [await open(), await open()] as const;
const { prompts } = hosts[0];

const members = [];
for (const name of ["a", "b"]) {
  const from = (await prompts.commit(name, `${name} old`)).id;
  members.push({ name, from, to: (await prompts.commit(name, `${name} new`, { advance: false })).id });
}
await prompts.recordSet(members);

const mover = `
  const { createWhetstone } = await import(${JSON.stringify(new URL("../../apps/integration/dist/index.js", import.meta.url).href)});
  const whetstone = await createWhetstone({ db: process.env.WHETSTONE_DB });
  if (!(await whetstone.prompts.labels("a")).production) await whetstone.promote("a@2");
  console.log("ready");
  for (;;) for (const ref of ["b@1", "a@2"]) await whetstone.promote(ref);`;

const seen = { requests: 0, mixed: 0, mixedWithoutBeside: 0, halfMoved: 0 };
let isRunning = true;
async function load(at: number): Promise<void> {
  const [one, other] = at % 2 ? hosts : [hosts[1], hosts[0]];
  while (isRunning) {
    const first = await one.execute("a");
    seen.mixed += Number((await other.execute("b", {}, { beside: first })).text !== first.text);
    seen.mixedWithoutBeside += Number((await other.execute("b")).text !== first.text);
    seen.requests++;
    await sleep(10);
  }
}

const [loads, random] = [Promise.all([0, 1, 2, 3].map(load)), seededRandom(0)];
for (let kill = 0; kill < kills; kill++) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", mover], {
    env: { WHETSTONE_DB: db },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  await Promise.race([
    once(child.stdout, "data"),
    ended.then(() => Promise.reject(new Error("The mover ended. Run npm run build first."))),
  ]);
  await sleep(50 + 250 * random());
  child.kill("SIGKILL");
  await ended;
  // A commit that was on its way may still land.
  await sleep(200);
  seen.halfMoved += Number((await prompts.get("a@production")).number !== (await prompts.get("b@production")).number);
}
isRunning = false;
await loads;
console.log(`${kills} kills and ${(await prompts.history("a", "production")).length} moves:`, seen);
await Promise.all(hosts.map((host) => host.close()));
await server?.stop();
rmSync(folder, { recursive: true });
process.exitCode = Number(seen.mixed + seen.halfMoved > 0);
