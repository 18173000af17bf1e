// Runs Schemathesis against a server of its own, with a scripted model. It installs the tool into .tools.
// npm run script -- tooling/scripts/schemathesis.ts [--postgres] [--examples N] [--seed N]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createWhetstone } from "@x/integration";
import { createMetrics } from "@x/metrics";
import { startServer } from "@x/server";
import { startChatServer } from "../testing/chat-server.js";

const { values: flags } = parseArgs({
  options: {
    postgres: { type: "boolean" },
    examples: { type: "string", default: "50" },
    seed: { type: "string", default: "1" },
  },
});

const venv = fileURLToPath(new URL("../../.tools/schemathesis", import.meta.url));
if (!existsSync(`${venv}/bin/pip`)) execFileSync("python3", ["-m", "venv", venv]);
execFileSync(`${venv}/bin/pip`, ["install", "--quiet", "--disable-pip-version-check", "schemathesis~=4.32.0"]);

// Not positive_data_acceptance: a schema cannot say that a template must parse, or that a cursor must be ours.
const checks = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_schema_conformance",
  "negative_data_rejection",
  "unsupported_method",
  "ignored_auth",
];

// Its own list lacks 413 and 431, with which an invalid request that is also too large is refused.
const refusals = 'checks.negative_data_rejection.expected-statuses = ["4xx"]\n';

const folder = mkdtempSync(join(tmpdir(), "whetstone-"));
const postgres = flags.postgres ? await (await import("../testing/postgres.js")).startPostgres() : undefined;
const model = await startChatServer(() => "billing");
const metrics = createMetrics();
const db = (await postgres?.newDatabase()) ?? join(folder, "store.db");
const whetstone = await createWhetstone({ db, model: "openai:scripted", baseUrl: model.url, env: {}, metrics });
const { secret } = await whetstone.keys.create({ name: "schemathesis", scopes: ["admin"] });
const faults: unknown[] = [];
const server = await startServer({ whetstone, metrics, port: 0, onError: (error) => faults.push(error) });
const worker = whetstone.startWorker({ onEvent() {} });

try {
  await whetstone.commit("triage", "Name a team.");
  await whetstone.promote("triage");
  await whetstone.commit("triage", { system: "Be brief.", template: "Name the team.", settings: { temperature: 0 } });
  await whetstone.commit("route", "Route {{text}}");
  const rollout = await whetstone.startRollout("triage", 2);
  const answer = await whetstone.execute("triage", {}, { user: "user" });
  await whetstone.feedback(answer.id, { type: "USER_NEGATIVE", correction: "sales" });
  const run = await whetstone.runs.start({ kind: "evaluate", prompt: "route", data: [{ text: "a", expected: "b" }] });
  await whetstone.runs.wait(run.id);

  // Generated names are mostly unknown ones, so one pass is held to things that exist.
  const existing = `
    [parameters]
    "path.name" = "triage"
    "path.label" = "production"
    "path.version" = "1"
    [[operations]]
    include-path-regex = "^/v1/runs/"
    parameters = { "path.id" = "${run.id}" }
    [[operations]]
    include-path-regex = "^/v1/rollouts/"
    parameters = { "path.id" = "${rollout.id}" }
    [[operations]]
    include-name = "POST /v1/runs"
    parameters = { "body.prompt" = "triage" }
    [[operations]]
    include-name = "POST /v1/rollouts"
    parameters = { "body.name" = "triage", "body.version" = 2 }`;
  const passes = [
    { config: existing, more: ["--exclude-method=DELETE", "--phases=coverage,fuzzing"] },
    { config: "", more: [] },
  ];
  for (const { config, more } of passes) {
    writeFileSync(join(folder, "schemathesis.toml"), refusals + config);
    const options = [`--checks=${checks}`, `--max-examples=${flags.examples}`, `--seed=${flags.seed}`, ...more];
    const fixed = [`--header=Authorization: Bearer ${secret}`, "--max-redirects=0", "--suppress-health-check=all"];
    const tool = spawn(`${venv}/bin/schemathesis`, ["run", `${server.url}/openapi.json`, ...fixed, ...options], {
      cwd: folder,
      stdio: "inherit",
      env: { PATH: process.env.PATH, NO_COLOR: process.env.NO_COLOR, SCHEMATHESIS_TELEMETRY: "false" },
    });
    const [code] = await once(tool, "exit");
    if (code !== 0) process.exitCode = 1;
  }
  console.log(`The server logged ${faults.length} faults of its own.`, ...new Set(faults.slice(0, 20)));
  if (faults.length > 0) process.exitCode = 1;
} finally {
  await Promise.all([server.close(), worker.stop()]);
  await whetstone.close();
  await Promise.all([model.close(), postgres?.stop()]);
  rmSync(folder, { recursive: true, force: true });
}
