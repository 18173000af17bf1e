import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "./files.js";

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

async function startWriter(file: string, tag: string, count: number) {
  const child = spawn(process.execPath, ["--import", "tsx", pathOf("store-writer.ts"), file, tag, String(count)], {
    cwd: pathOf("../.."),
    env: { ...process.env, TSX_TSCONFIG_PATH: pathOf("../tsconfig.json") },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  expect((await lines.next()).value).toBe("ready");
  return async function run(killAfter?: number) {
    child.stdin.end();
    const writes: { id: string; look: number; text: string }[] = [];
    for await (const line of lines) if (writes.push(JSON.parse(line)) === killAfter) child.kill("SIGKILL");
    expect(await closed).toEqual(killAfter ? [null, "SIGKILL"] : [0, null]);
    return writes;
  };
}

test("processes that create one file at once lose no acknowledged write, even the one that is killed", async () => {
  const file = join(tempFolder(), "new", "store.db");
  const writers = await Promise.all([30, 30, 100_000].map((count, at) => startWriter(file, `writer ${at}`, count)));
  const writes = (await Promise.all(writers.map((run, at) => run(at === 2 ? 30 : undefined)))).flat();
  expect(writes.length).toBeGreaterThanOrEqual(90);
  expect(new Set(writes.map(({ look }) => look)).size).toBe(writes.length);

  const store = await openStore(file);
  onTestFinished(store.close);
  const log = await createRegistry({ store: store.prompts }).log("shared");
  const ids = log.map(({ id }) => id);
  expect(log.map(({ parents }) => parents[0])).toEqual([...ids.slice(1), undefined]);
  for (const { id, text } of writes) {
    expect(ids).toContain(id);
    expect(await store.answers.get(id)).toEqual({ text });
  }
});
