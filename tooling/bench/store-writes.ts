// Batched writes on each database, beside the bare driver putting the same rows into the same table.
// npm run script -- tooling/bench/store-writes.ts [EXECUTIONS]
import { strictEqual } from "node:assert";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ExecutionRecord, seededRandom } from "@x/core";
import { openStore } from "@x/store";
import { executionRow } from "../../packages/store/src/feedback/rows.js";
import { hasPostgres, startPostgres } from "../testing/postgres.js";

const total = Number(process.argv[2] ?? 100_000);
const size = 1000;
const driver = createRequire(new URL("../../packages/store/package.json", import.meta.url));
const columns = "id, at, checksum, name, version_id, user_id, body";
const random = seededRandom("writes");
const hex = () => random().toString(16).slice(2, 14);
const valuesOf = (record: ExecutionRecord) => Object.values(executionRow(record));

type Bare = { add(batch: ExecutionRecord[]): unknown; close(): unknown };

function bareSqlite(file: string): Bare {
  const connection = new (driver("better-sqlite3"))(file).exec("pragma synchronous = full");
  const insert = connection.prepare(`insert into executions (${columns}) values (?, ?, ?, ?, ?, ?, ?)`);
  const add = connection.transaction((batch: ExecutionRecord[]) => batch.map((each) => insert.run(valuesOf(each))));
  return { add, close: () => connection.close() };
}

function barePostgres(connectionString: string): Bare {
  const pool = new (driver("pg").Pool)({ connectionString });
  const rows = Array.from({ length: size }, (_, at) => `(${[1, 2, 3, 4, 5, 6, 7].map((n) => `$${at * 7 + n}`)})`);
  const text = `insert into whetstone_store.executions (${columns}) values ${rows}`;
  return { add: (batch) => pool.query(text, batch.flatMap(valuesOf)), close: () => pool.end() };
}

async function timed(sum: { wall: number; cpu: number }, work: () => unknown): Promise<void> {
  const [start, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  sum.wall += (performance.now() - start) * 1000;
  sum.cpu += user + system;
}

async function measure(name: string, locate: () => Promise<string>, openBare: (location: string) => Bare) {
  const [store, other] = [await openStore(await locate()), await locate()];
  await (await openStore(other)).close();
  const bare = openBare(other);
  const zero = () => ({ wall: 0, cpu: 0 });
  const [ours, theirs, documents] = [zero(), zero(), zero()];
  for (let from = 0; from < total; from += size) {
    const executions = Array.from({ length: size }, (_, offset) => ({
      ...{ id: hex() + hex(), at: from + offset, checksum: "0".repeat(64), name: "triage", version: "1".repeat(64) },
      ...{ user: `user-${Math.floor(random() * 5000)}`, input: { text: "word ".repeat(200) }, success: true },
    }));
    await timed(ours, async () => strictEqual((await store.feedback.add({ executions })).executions, size));
    await timed(theirs, () => bare.add(executions));
  }
  const changes = Array.from({ length: size }, (_, at) => ({ kind: "note", id: hex(), at, body: { at } }));
  for (let round = 0; round < 10; round++) await timed(documents, () => store.documents.write(changes));
  await Promise.all([store.close(), bare.close()]);
  const each = (microseconds: number) => `${(microseconds / total).toFixed(0)} µs`;
  const cells = [each(ours.wall), each(ours.cpu), (ours.wall / theirs.wall).toFixed(2)];
  console.log(`| ${name} | ${cells.join(" | ")} | ${(documents.wall / 10_000).toFixed(0)} ms |`);
}

console.log("| Database | An execution | This process's CPU | Ratio to the bare driver | 1,000 documents |");
console.log("|---|---|---|---|---|");
const folder = mkdtempSync(join(tmpdir(), "whetstone-writes-"));
const server = hasPostgres ? await startPostgres() : undefined;
try {
  await measure("SQLite", async () => join(folder, `${hex()}.db`), bareSqlite);
  if (server) await measure("PostgreSQL", server.newDatabase, barePostgres);
} finally {
  rmSync(folder, { recursive: true });
  await server?.stop();
}
