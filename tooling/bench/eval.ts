// The overhead of `whetstone eval` with three scorers over a bare fetch loop, and its peak memory. Build first.
// Usage: eval.ts [--rounds 5] [--rows 10000] [--memory-rows 100000] [--concurrency 8]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    rows: { type: "string", default: "10000" },
    "memory-rows": { type: "string", default: "100000" },
    concurrency: { type: "string", default: "8" },
  },
});
const targets = { ratio: 1.5, megabytes: 300 };
const near = (path: string) => new URL(path, import.meta.url);
const folder = mkdtempSync(join(tmpdir(), "whetstone-bench-"));
const server = spawn(process.execPath, [fileURLToPath(near("eval/server.js"))], { stdio: ["pipe", "pipe", "inherit"] });
const url = String(await once(server.stdout, "data")).trim();
let stores = 0;

function writeRows(count: number): void {
  const labels = ["billing", "delivery", "account", "other"];
  const text = (n: number) =>
    `I placed order ${n} last week and still cannot tell what happened to it or to my payment`;
  const lines = Array.from({ length: count }, (_, n) => `${text(n)},${labels[n % labels.length]}\n`);
  writeFileSync(join(folder, "rows.csv"), `text,expected\n${lines.join("")}`);
}

/** One whole process, start-up included. */
function measure(script: string, args: string[], rows: number) {
  const started = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", near("eval/usage.js").href, fileURLToPath(near(script)), ...args],
    { cwd: folder, env: {}, encoding: "utf8", stdio: ["ignore", "pipe", "pipe", "pipe"] },
  );
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${script} failed: ${output[2]}`);
  const { calls, score } = JSON.parse(output[1] ?? "");
  if (calls !== rows || score !== Math.ceil(rows / 4) / rows) throw new Error(`${script} got it wrong: ${output[1]}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(output[3] ?? "");
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

const bare = (rows: number) => measure("eval/bare.js", [url, "prompt.txt", "rows.csv", values.concurrency], rows);

/** A new store each time, so that every answer is a call and a write. */
function whetstone(rows: number) {
  const flags = `--data rows.csv --model openai:scripted --base-url ${url} --concurrency ${values.concurrency}`;
  const args = `eval prompt.txt --scorer f1 --scorer contains --scorer exact ${flags} --db ${stores++}.db --json`.split(
    " ",
  );
  return measure("../../apps/cli/bin/whetstone.js", args, rows);
}

function compareSpeed(rows: number, count: number): boolean {
  writeRows(rows);
  // The order alternates, so that a drift in the machine's load favours neither.
  const rounds = Array.from({ length: count }, (_, at) =>
    at % 2 === 0 ? { bare: bare(rows), ours: whetstone(rows) } : { ours: whetstone(rows), bare: bare(rows) },
  );
  const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[Math.floor(count / 2)] ?? Number.NaN;
  const held = (["seconds", "cpu"] as const).map((kind) => {
    const ratios = rounds.map((round) => round.ours[kind] / round.bare[kind]);
    const [ours, theirs] = (["ours", "bare"] as const).map((side) =>
      median(rounds.map((round) => round[side][kind])).toFixed(2),
    );
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    console.log(
      `${rows} rows, ${kind === "cpu" ? "CPU" : "wall"} time: whetstone ${ours} s, bare fetch ${theirs} s, ratio ${median(ratios).toFixed(2)} (${range} in ${count} rounds)`,
    );
    return median(ratios) <= targets.ratio;
  });
  return held.every(Boolean);
}

function checkMemory(rows: number): boolean {
  writeRows(rows);
  const { megabytes, seconds } = whetstone(rows);
  console.log(`${rows} rows, peak resident memory: ${megabytes.toFixed(0)} MB (in ${seconds.toFixed(0)} s)`);
  return megabytes < targets.megabytes;
}

try {
  writeFileSync(join(folder, "prompt.txt"), "Route this message to billing, delivery, account or other: {{text}}");
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
  const [rounds, memoryRows] = [Number(values.rounds), Number(values["memory-rows"])];
  const held = [rounds === 0 || compareSpeed(Number(values.rows), rounds), memoryRows === 0 || checkMemory(memoryRows)];
  if (!held.every(Boolean)) {
    console.error(`Missed a target: at most ${targets.ratio} times the bare loop, and under ${targets.megabytes} MB.`);
    process.exitCode = 1;
  }
} finally {
  server.stdin.end();
  rmSync(folder, { recursive: true, force: true });
}
