// A process to race and to kill: store-writer.ts LOCATION TAG COUNT [commits]. It prints each write once it has resolved.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";
import type { Write } from "./store-writers.js";
import { sealed } from "./whole-store.js";

const [file = "", tag = "", count, only] = process.argv.slice(2);
const acknowledge = (write: Write) => writeSync(1, `${JSON.stringify(write)}\n`);
// The driver is loaded before the start signal, so that all writers reach the file together.
await (await openStore(":memory:")).close();
writeSync(1, "ready\n");
// The pipe stays open, and closes if the parent dies: no writer outlives it.
await once(process.stdin, "data");
process.stdin.on("end", () => process.exit(1)).unref();

const store = await openStore(file);
const registry = createRegistry({ store: store.prompts });
for (let at = 0; at < Number(count); at++) {
  const text = `${tag} ${at}`;
  const { id } = await registry.commit("shared", text);
  acknowledge({ kind: "commit", id, text });
  if (only === "commits") continue;
  await registry.setLabel("shared", tag.replaceAll(" ", "-"), id, { reason: text });
  acknowledge({ kind: "label", id, text });
  const record = { id: text, at, name: "shared", version: id };
  await store.feedback.add({
    executions: [sealed({ ...record, success: true })],
    feedback: [sealed({ ...record, type: "USER_POSITIVE", severity: 0, executionId: text })],
  });
  acknowledge({ kind: "feedback", id, text });
  acknowledge({ kind: "look", id, text, look: await store.looks.record({ key: id, rows: ["row"] }) });
  await store.answers.set(id, { text });
  acknowledge({ kind: "answer", id, text });
  await breathe();
}
await store.close();
