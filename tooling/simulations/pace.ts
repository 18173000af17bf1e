// Runs the built command against a scripted server that limits its rate or goes down, in real time: about four minutes.
// It exits with 1 if a row is lost, the pace is too slow, or a result differs from the one on a healthy server.
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, promisify } from "node:util";
import type { ModelRequest } from "@x/core";
import { type ChatReply, startChatServer } from "../testing/chat-server.js";
import { outageAfter, rateLimit } from "../testing/rate-limit.js";
import { improvableModel, labelledRows, simulatedPrompt } from "../testing/simulated.js";

const entry = fileURLToPath(new URL("../../apps/cli/bin/whetstone.js", import.meta.url));
const [rows, perMinute, burst, outageMs] = [1000, 300, 20, 60_000];
const model = improvableModel(1);

/** Gives the reply with which the server turns a request away, if it does. */
type Trouble = () => ChatReply | undefined;

function limited(): Trouble {
  const takes = rateLimit(perMinute, burst);
  const refusal = { status: 429, headers: { "retry-after": "1" }, body: { error: { message: "Rate limit reached" } } };
  return () => (takes() ? undefined : refusal);
}

function downAfter(requests: number): Trouble {
  const isDown = outageAfter(requests, outageMs);
  return () => (isDown() ? { status: 500, body: { error: { message: "Internal server error" } } } : undefined);
}

/** Runs a command in a folder, a store and on a server of its own. */
async function run(command: readonly string[], trouble?: Trouble) {
  const folder = await mkdtemp(join(tmpdir(), "whetstone-pace-"));
  let turnedAway = 0;
  const server = await startChatServer(async ({ messages }) => {
    const refusal = trouble?.();
    if (refusal) turnedAway++;
    return refusal ?? (await model.generate({ messages } as ModelRequest)).text;
  });
  try {
    const lines = labelledRows(rows).map((row) => `${JSON.stringify(row)}\n`);
    await writeFile(join(folder, "rows.jsonl"), lines.join(""));
    await writeFile(join(folder, "colour.txt"), simulatedPrompt.template);
    const args = [entry, ...command, "colour.txt", "--data", "rows.jsonl", "--json"];
    const env = { PATH: process.env.PATH, WHETSTONE_MODEL: "openai:scripted", OPENAI_BASE_URL: server.url };
    const started = performance.now();
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
      cwd: folder,
      env,
      maxBuffer: 2 ** 28,
    });
    const seconds = (performance.now() - started) / 1000;
    return { result: JSON.parse(stdout), stderr, seconds, turnedAway, answered: server.requests.length - turnedAway };
  } finally {
    await server.close();
    await rm(folder, { recursive: true });
  }
}

function tell(isMet: boolean, line: string): void {
  console.log(`${isMet ? "ok    " : "FAILED"}  ${line}`);
  if (!isMet) process.exitCode = 1;
}

async function evalAtLimit(): Promise<void> {
  const { result, seconds, turnedAway, answered } = await run(["eval"], limited());
  const ratio = seconds / (((rows - burst) * 60) / perMinute);
  tell(
    answered === rows && result.calls === rows && result.errors === 0 && ratio <= 1.2,
    `eval at ${perMinute} requests a minute: ${result.errors} of ${rows} rows lost, ${turnedAway} requests turned away, ${seconds.toFixed(0)} s, ${ratio.toFixed(2)} times the least possible`,
  );
}

const improve = ["improve", "--budget", "1000"];
const healthy = await run(improve);
const essence = ({ result }: typeof healthy) =>
  ["verdict", "version", "lift", "interval", "calls", "warnings"].map((field) => result[field]);
tell(
  healthy.result.verdict === "better",
  `improve on a healthy server: ${healthy.result.verdict}, ${healthy.result.calls} calls`,
);

async function improveWith(what: string, trouble: Trouble, message: RegExp): Promise<void> {
  const troubled = await run(improve, trouble);
  const { result, stderr, seconds, turnedAway } = troubled;
  const [isSame, isTold] = [isDeepStrictEqual(essence(troubled), essence(healthy)), message.test(stderr)];
  tell(
    isSame && isTold,
    `improve ${what}: ${result.verdict}, ${result.calls} calls, ${isSame ? "the same" : "another"} result, ${isTold ? "with" : "without"} a message, ${turnedAway} requests turned away, ${seconds.toFixed(0)} s`,
  );
}

await Promise.all([
  evalAtLimit(),
  improveWith(`at ${perMinute} requests a minute`, limited(), /limiting requests/),
  improveWith("with a minute's outage in its search", downAfter(40), /Searching.*paused.*answers again.*Proving/s),
  improveWith(
    "with a minute's outage in its proof",
    downAfter(healthy.answered - 50),
    /Proving.*paused.*answers again/s,
  ),
]);
