import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { openStore } from "../open-store.js";

const note = (id: string) => ({ kind: "note", id, at: 0, body: "x".repeat(3000) });

test("while a write waits for another's lock, timers run and reads are answered", async () => {
  const file = join(tempFolder(), "store.db");
  const store = await openStore(file);
  onTestFinished(() => store.close());
  await store.documents.write([note("a")]);
  // Only this thread can release the lock, so a wait that blocked it would end in a failure.
  const other = new Sqlite(file).exec("begin immediate");
  const written = store.documents.write([note("b")]);
  await sleep(200);
  expect((await store.documents.list({ kind: "note", limit: 9 })).map(({ id }) => id)).toEqual(["a"]);
  other.close();
  expect(await written).toBe(true);
});

test("a thorough check finds damage that no read has met", async () => {
  const file = join(tempFolder(), "store.db");
  const first = await openStore(file);
  await first.documents.write(Array.from({ length: 200 }, (_, at) => note(String(at))));
  expect(await first.diagnose?.({ thorough: true })).toBeUndefined();
  await first.close();
  const handle = openSync(file, "r+");
  writeSync(handle, Buffer.alloc(8192, 7), 0, 8192, 4096 * 150);
  closeSync(handle);

  const store = await openStore(file);
  onTestFinished(() => store.close());
  expect(await store.diagnose?.({ thorough: true })).toContain("The store is damaged.");
});
