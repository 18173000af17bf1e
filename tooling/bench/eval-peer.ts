import { deepStrictEqual, strictEqual } from "node:assert";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunRow } from "@x/core";
import { promptfooBin, whetstoneBin } from "./installed.js";
import { noTelemetry } from "./peers.js";
import { median, type Row } from "./rows.js";

const concurrency = "8";
const labels = ["billing", "delivery", "account", "other"];

interface Used {
  readonly seconds: number;
  readonly cpu: number;
  readonly megabytes: number;
}

interface Measured extends Used {
  /** Those that were not answered from a cache. */
  readonly calls: number;
  /** Whether each row passed, by its text, as the tool stored it. */
  readonly passed: Map<unknown, boolean>;
}

/** Both evaluate the same file on a scripted endpoint that answers "billing" at once. */
export async function evalRows(count: number, rounds: number): Promise<Row[]> {
  const rows = Array.from({ length: count }, (_, n) => ({
    text: `I placed order ${n} last week and still cannot tell what happened to it or to my payment`,
    expected: labels[n % labels.length],
  }));
  const csv = `text,expected\n${rows.map(({ text, expected }) => `${text},${expected}\n`).join("")}`;
  const right = new Map(rows.map(({ text, expected }) => [text, expected === "billing"]));
  const script = fileURLToPath(new URL("eval/server.js", import.meta.url));
  const server = spawn(process.execPath, [script], { stdio: ["pipe", "pipe", "inherit"] });
  const url = String(await once(server.stdout, "data")).trim();

  function measure(tool: typeof whetstone): Measured {
    // Their home too, so that each starts with its default cache and store, empty.
    const folder = mkdtempSync(join(tmpdir(), "whetstone-bench-"));
    try {
      writeFileSync(join(folder, "rows.csv"), csv);
      writeFileSync(join(folder, "prompt.txt"), "Route this message to billing, delivery, account or other: {{text}}");
      const measured = tool(folder, url);
      strictEqual(measured.calls, count, `${tool.name} did not make one call a row.`);
      deepStrictEqual(measured.passed, right, `${tool.name} did not score every row as it should.`);
      return measured;
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  const turns = Array.from({ length: rounds }, () => ({ ours: measure(whetstone), peer: measure(promptfoo) }));
  server.stdin.end();
  const [ours, peer] = [mediansOf(turns.map(({ ours }) => ours)), mediansOf(turns.map(({ peer }) => peer))];
  const row = (what: string, key: keyof Used, shown: (used: Used) => string, atLeast: number): Row => {
    const work = `\`eval\` of ${count.toLocaleString("en")} rows, ${what}, promptfoo`;
    return { work, ours: shown(ours), peer: shown(peer), ratio: peer[key] / ours[key], target: { atLeast } };
  };
  return [
    row("time", "seconds", ({ seconds, cpu }) => `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)} s)`, 8),
    row("peak memory", "megabytes", ({ megabytes }) => `${megabytes.toFixed(0)} MB`, 2),
  ];
}

function mediansOf(runs: readonly Used[]): Used {
  const of = (key: keyof Used) => median(runs.map((each) => each[key]));
  return { seconds: of("seconds"), cpu: of("cpu"), megabytes: of("megabytes") };
}

function whetstone(folder: string, url: string): Measured {
  const flags = ["--model", "openai:scripted", "--base-url", url, "--concurrency", concurrency, "--json"];
  const { stdout, ...used } = run(folder, [whetstoneBin, "eval", "prompt.txt", "--data", "rows.csv", ...flags]);
  const { run: id, calls, cachedCalls } = JSON.parse(stdout);
  const passed = new Map<unknown, boolean>();
  let cursor: string[] | undefined = [];
  while (cursor) {
    const listed = run(folder, [whetstoneBin, "runs", "rows", id, "--limit", "1000", "--json", ...cursor]);
    const { rows, next }: { rows: RunRow[]; next?: string } = JSON.parse(listed.stdout);
    for (const { input, outcome } of rows) if (outcome !== "errored") passed.set(input.text, outcome === "passed");
    cursor = next ? ["--cursor", next] : undefined;
  }
  return { ...used, calls: calls - cachedCalls, passed };
}

function promptfoo(folder: string, url: string): Measured {
  const config = {
    prompts: ["file://prompt.txt"],
    providers: [{ id: "openai:chat:scripted", config: { apiBaseUrl: url, apiKey: "none" } }],
    tests: "file://rows.csv",
    defaultTest: { assert: [{ type: "equals", value: "{{expected}}" }] },
  };
  writeFileSync(join(folder, "promptfooconfig.json"), JSON.stringify(config));
  const flags = ["--max-concurrency", concurrency, "--no-table", "--no-progress-bar", "--no-share"];
  // It ends with 100 when a row fails its check.
  const used = run(folder, [promptfooBin, "eval", ...flags], 100);
  run(folder, [promptfooBin, "export", "eval", "latest", "--output", "stored.json"]);
  const results: { vars: { text: string }; success: boolean; response?: { output?: string; cached: boolean } }[] =
    JSON.parse(readFileSync(join(folder, "stored.json"), "utf8")).results.results;
  const calls = results.filter(({ response }) => response?.output === "billing" && !response.cached).length;
  return { ...used, calls, passed: new Map(results.map(({ vars, success }) => [vars.text, success])) };
}

/** One whole process, start-up included. */
function run(folder: string, args: string[], expectedStatus = 0) {
  const usage = new URL("eval/usage.js", import.meta.url).href;
  const started = performance.now();
  const { status, stdout, stderr, output } = spawnSync(process.execPath, ["--import", usage, ...args], {
    cwd: folder,
    env: { ...noTelemetry, HOME: folder },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const seconds = (performance.now() - started) / 1000;
  strictEqual(status, expectedStatus, `${args.join(" ")} ended with ${status}: ${stdout}${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime }: NodeJS.ResourceUsage = JSON.parse(output[3] ?? "");
  return { stdout, seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}
