import { WhetstoneError } from "@x/core";
import { migrations, refuseNewerFormat } from "../migrations.js";
import { noStore } from "../sqlite/failure.js";
import type { Address } from "./address.js";
import { queriesOver } from "./dialect.js";
import { gateCall } from "./locks.js";
import type { Session } from "./pool.js";

const marker = "whetstone_format";

/** Runs `statements`, then reads how many migrations the store has had, and refuses a newer release's. */
export async function formatAfter(session: Session, { schema, shown }: Address, ...statements: string[]) {
  const text = [...statements, `select format from "${schema}".${marker}`].join("; ");
  const format = (await session.query<{ format: number }>(text)).rows[0]?.format ?? 0;
  refuseNewerFormat(format, shown);
  return format;
}

/** Brings the schema to the current format. Of several processes, only the first finds work to do. */
export async function migrateSchema(session: Session, address: Address, create: boolean): Promise<void> {
  const { schema, shown } = address;
  const { format: found } = await inspect(session, address);
  if (found === migrations.length) return;
  if (found === 0 && !create) throw noStore(shown);

  session.unhurried();
  await session.query(`begin isolation level read committed; select ${gateCall(schema, "exclusive")}`);
  const { format, hasSchema } = await inspect(session, address);
  // Even with "if not exists" this needs a right on the database, which the owner of a schema may lack.
  if (!hasSchema) await session.query(`create schema "${schema}"`);
  if (format === 0) {
    await session.query(`create table "${schema}".${marker} as select 0 as format`);
  }
  for (const migration of migrations.slice(format)) await migration(queriesOver(session, schema));
  await session.query(`update "${schema}".${marker} set format = ${migrations.length}`);
  await session.commit();
}

async function inspect(session: Session, address: Address) {
  const { schema, shown } = address;
  const { rows } = await session.query<{ encoding: string; name: string | null; has_schema: boolean }>(
    `select current_setting('server_encoding') as encoding, relname as name, pg_namespace.oid is not null as has_schema
     from (select) as one left join pg_namespace on nspname = $1 left join pg_class on relnamespace = pg_namespace.oid`,
    [schema],
  );
  const refuse = (problem: string, hint: string) =>
    new WhetstoneError("STORE_FAILED", problem, { place: { file: shown }, hint });
  const { encoding, has_schema: hasSchema } = rows[0] ?? {};
  // SQL_ASCII stores bytes as they come.
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    throw refuse(`The database's encoding, ${encoding}, cannot hold all text.`, "Create one with --encoding UTF8.");
  }
  if (rows.some(({ name }) => name === marker)) return { format: await formatAfter(session, address), hasSchema };
  if (rows.every(({ name }) => name === null)) return { format: 0, hasSchema };
  throw refuse(
    `The schema "${schema}" is not a Whetstone store.`,
    "Choose another with ?schema=NAME in the URL. It was left as it is.",
  );
}
