// From live traffic to a promoted prompt, and a bad version rolled back, with simulated users and one model.
// Usage: loop.ts [--model MODEL|scripted] [--base-url URL] [--db LOCATION]. The default is the small local model.
import { parseArgs } from "node:util";
import { defaultModel } from "@x/models";
import { startChatServer } from "../testing/chat-server.js";
import { runLoop } from "./loop/run-loop.js";
import { scriptedTriage } from "./loop/scripted-triage.js";

const { values } = parseArgs({
  options: {
    model: { type: "string", default: defaultModel },
    "base-url": { type: "string" },
    db: { type: "string", default: ":memory:" },
  },
});
const server = values.model === "scripted" ? await startChatServer(await scriptedTriage()) : undefined;
const options = server
  ? { model: "openai:scripted", baseUrl: server.url, apiKey: "none" }
  : { model: values.model, baseUrl: values["base-url"] };

const started = performance.now();
const say = (line: string) =>
  console.log(`${((performance.now() - started) / 1000).toFixed(0).padStart(4)} s  ${line}`);
try {
  say(`Model: ${options.model}`);
  const { decision, good, bad, served } = await runLoop({ ...options, db: values.db }, say);
  if (bad?.state !== "rolled-back" || served?.version.id !== good?.candidate.version) {
    console.error(`The loop did not close. The worker's decision was ${decision?.action}: ${decision?.reason}`);
    process.exitCode = 1;
  }
} finally {
  await server?.close();
}
