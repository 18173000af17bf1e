import { join } from "node:path";
import { openStore } from "@x/store";
import { afterAll, onTestFinished } from "vitest";
import { tempFolder } from "./files.js";
import { hasPostgres, type Postgres, startPostgres } from "./postgres.js";

let server: Promise<Postgres> | undefined;
let database: Promise<string> | undefined;
let schemas = 0;

/** This test file's server. It starts at the first call, and stops after the file's last test. */
export function postgres(): Promise<Postgres> {
  server ??= startPostgres({ fsync: false });
  return server;
}
afterAll(async () => (await server)?.stop());

/** A schema is much quicker to make than a database. */
async function newSchema(): Promise<string> {
  database ??= postgres().then(({ newDatabase }) => newDatabase());
  return `${await database}?schema=store_${++schemas}`;
}

/** For `describe.each`: each database that is at hand, and how to get the location of a new store in it. */
export const locations = Object.entries({
  SQLite: async () => join(tempFolder(), "store.db"),
  ...(hasPostgres && { PostgreSQL: newSchema }),
});

/** A store that is closed when the running test ends. */
export async function testStore(location: string) {
  const store = await openStore(location);
  onTestFinished(store.close);
  return store;
}

/** A new store's `port` on each database, by the database's name. */
export function onEachDatabase<Port extends "prompts" | "feedback">(port: Port) {
  const entries = locations.map(
    ([name, locate]) => [name, async () => (await testStore(await locate()))[port]] as const,
  );
  return Object.fromEntries(entries);
}
