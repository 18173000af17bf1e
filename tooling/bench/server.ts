// The built `whetstone serve` under wrk: serving a prompt beside a bare Hono route, then feedback writes.
// npm run script -- tooling/bench/server.ts [--seconds N] [--rounds N] [--only serving|writes]
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { createWhetstone } from "@x/integration";
import { hasPostgres, startPostgres } from "../testing/postgres.js";

const { values: flags } = parseArgs({
  options: {
    seconds: { type: "string", default: "4" },
    rounds: { type: "string", default: "5" },
    only: { type: "string" },
  },
});
const apps = fileURLToPath(new URL("../../apps", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
const children: ChildProcess[] = [];

interface Target {
  readonly child: ChildProcess;
  readonly url: string;
}

async function start(...args: string[]): Promise<Target> {
  const child = spawn(process.execPath, args, { cwd: `${apps}/server`, stdio: ["ignore", "pipe", "inherit"], env: {} });
  children.push(child);
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  return { child, url: `http://127.0.0.1:${JSON.parse(String(line)).port}` };
}

/** A server with a key, a prompt, its worker and its metrics. Its model is never called. */
async function startWhetstone(db: string) {
  const whetstone = await createWhetstone({ db });
  const { secret } = await whetstone.keys.create({ name: "bench", scopes: ["read", "record"] });
  await whetstone.commit("triage", { system: "Route the message to a team. ".repeat(20), template: "{{text}}" });
  await whetstone.promote("triage");
  await whetstone.close();
  const options = ["--port=0", "--json", "--rate=1000000000", `--db=${db}`, "--model=openai:unused"];
  const target = await start(`${apps}/cli/bin/whetstone.js`, "serve", ...options, "--base-url=http://127.0.0.1:1/v1");
  return { ...target, secret };
}

const bare = `
  import { serve } from "@hono/node-server";
  import { Hono } from "hono";
  const served = JSON.parse(process.argv[1]);
  const app = new Hono().get("/v1/prompts/:name/served", (c) => c.json(served));
  serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1" }, (bound) => console.log(JSON.stringify(bound)));`;

/** Known on Linux only. A busy machine disturbs it less than it does the rate. */
function cpuSeconds({ pid }: ChildProcess): number {
  if (!existsSync(`/proc/${pid}/stat`)) return Number.NaN;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? [];
  return (Number(user) + Number(system)) / 100;
}

async function load({ child, url }: Target, path: string, secret: string, connections: number, body?: object) {
  const script = join(folder, "post.lua");
  const lua = `wrk.method = "POST"; wrk.headers["Content-Type"] = "application/json"; wrk.body = [==[${JSON.stringify(body)}]==]`;
  if (body) writeFileSync(script, lua);
  const options = ["-t1", `-c${connections}`, `-d${flags.seconds}s`, "--timeout=60s", ...(body ? ["-s", script] : [])];
  const before = cpuSeconds(child);
  const { stdout } = await promisify(execFile)("wrk", [...options, `-HAuthorization: Bearer ${secret}`, url + path]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Some requests failed.\n${stdout}`);
  const [requests, rate] = [
    Number(/(\d+) requests in/.exec(stdout)?.[1]),
    Number(/Requests\/sec: *(\S+)/.exec(stdout)?.[1]),
  ];
  return { requests, rate, cpuMicros: ((cpuSeconds(child) - before) * 1e6) / requests };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function serving(): Promise<void> {
  const path = "/v1/prompts/triage/served?label=production";
  const ours = await startWhetstone(join(folder, "serving.db"));
  const json = await (await fetch(ours.url + path, { headers: { authorization: `Bearer ${ours.secret}` } })).text();
  const peer = await start("--input-type=module", "--eval", bare, json);
  if ((await (await fetch(peer.url + path)).text()) !== json) throw new Error("The two bodies differ.");
  const round = async () => ({
    peer: await load(peer, path, ours.secret, 64),
    ours: await load(ours, path, ours.secret, 64),
  });
  // By count and not by time, so that a slow machine also measures compiled code.
  for (const target of [peer, ours]) {
    for (let sent = 0; sent < 30_000; ) sent += (await load(target, path, ours.secret, 64)).requests;
  }
  const rounds: Awaited<ReturnType<typeof round>>[] = [];
  while (rounds.length < Number(flags.rounds)) rounds.push(await round());
  const row = (which: "peer" | "ours") => ({
    "requests/s": Math.round(median(rounds.map((each) => each[which].rate))),
    "share of bare": median(rounds.map((each) => each[which].rate / each.peer.rate)).toFixed(2),
    "CPU µs a request": median(rounds.map((each) => each[which].cpuMicros)).toFixed(1),
  });
  console.log(`Serving ${json.length} bytes on 64 connections; medians of ${rounds.length} alternating rounds`);
  console.table({ "bare Hono route": row("peer"), "whetstone serve, with a key": row("ours") });
  for (const { child } of [ours, peer]) child.kill("SIGKILL");
}

/** The server is killed the moment the load ends, so that what it had only queued would be missing. */
async function writes(store: string, db: string, connections: number, each: number) {
  const server = await startWhetstone(db);
  const feedback = { type: "USER_NEGATIVE", executionId: "execution", user: "user", correction: "billing" };
  const [path, body] =
    each === 1 ? ["/v1/feedback", feedback] : ["/v1/records", { feedback: Array(each).fill(feedback) }];
  const { requests, rate, cpuMicros } = await load(server, path, server.secret, connections, body);
  server.child.kill("SIGKILL");
  await once(server.child, "exit");
  const whetstone = await createWhetstone({ db });
  const [acknowledged, { total: stored }] = [requests * each, await whetstone.records.stats()];
  await whetstone.close();
  if (stored < acknowledged) process.exitCode = 1;
  const speed = { "writes/s": Math.round(rate * each), "server's CPU µs a write": Math.round(cpuMicros / each) };
  return { store, connections, "in a request": each, ...speed, acknowledged, stored };
}

try {
  if (flags.only !== "writes") await serving();
  if (flags.only !== "serving") {
    const postgres = hasPostgres ? await startPostgres() : undefined;
    const rows = [];
    for (const [connections, each] of [[1, 1] as const, [64, 1] as const, [8, 100] as const]) {
      rows.push(await writes("SQLite", join(folder, `${connections}.db`), connections, each));
      if (postgres) rows.push(await writes("PostgreSQL", await postgres.newDatabase(), connections, each));
    }
    await postgres?.stop();
    console.log("Feedback writes, counted in the store after a SIGKILL");
    console.table(rows);
  }
} finally {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true });
}
