// A process for tests to race and to kill: store-writer.ts FILE TAG COUNT. It prints each write once it has resolved.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";

const [file = "", tag, count] = process.argv.slice(2);
// The driver is loaded before the start signal, so that all writers reach the file together.
await (await openStore(":memory:")).close();
writeSync(1, "ready\n");
await once(process.stdin.resume(), "end");

const store = await openStore(file);
const registry = createRegistry({ store: store.prompts });
for (let at = 0; at < Number(count); at++) {
  const text = `${tag} ${at}`;
  const { id } = await registry.commit("shared", text);
  const look = await store.looks.record({ key: id, rows: ["row"] });
  await store.answers.set(id, { text });
  writeSync(1, `${JSON.stringify({ id, look, text })}\n`);
}
await store.close();
