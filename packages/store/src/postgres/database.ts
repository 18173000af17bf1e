import type { Locks, Tables, Work, Writer } from "../database.js";
import { batchesOf } from "../parts.js";
import type { WholeDatabase } from "../transfer/transfer.js";
import type { Address } from "./address.js";
import { queriesOver } from "./dialect.js";
import { formatAfter } from "./format.js";
import { gateCall, lockStatements } from "./locks.js";
import type { Pool, Session } from "./pool.js";
import { toColumn } from "./text.js";

export function postgresDatabase(pool: Pool, address: Address): WholeDatabase {
  const { schema, statementMs } = address;

  const transaction = <T>(mode: keyof Locks, work: Work<T>) =>
    pool.use(async (session) => {
      await formatAfter(
        session,
        address,
        // At this level, each statement after a lock sees what the lock's last holder wrote.
        "begin isolation level read committed",
        `set local statement_timeout = ${statementMs}`,
        // A process that hangs must not keep its locks.
        `set local idle_in_transaction_session_timeout = ${Math.max(statementMs, 30_000)}`,
        `select ${gateCall(schema, mode)}`,
      );
      // Imports and deletions take as long as their rows need.
      if (mode === "exclusive") {
        await session.query(`set local statement_timeout = 0; set local lock_timeout = ${statementMs}`);
        session.unhurried();
      }
      const result = await work(queriesOver(session, schema), writerOf(session, schema));
      await session.commit();
      return result;
    });

  const read: WholeDatabase["read"] = (work) => pool.briefly((session) => work(queriesOver(session, schema)));
  return {
    read,
    scan: read,
    write: (work) => transaction("exclusive", work),
    writeBeside: (work) => transaction("shared", work),
    snapshot: (work) =>
      pool.use(async (session) => {
        const begin = "begin isolation level repeatable read read only; set local statement_timeout = 0";
        await formatAfter(session, address, begin, "savepoint start");
        session.noRetry();
        session.unhurried();
        // A failed query would otherwise fail all later ones. A dead connection fails the last line here.
        const query: Session["query"] = <Row>(text: string, values?: unknown[]) =>
          session.query<Row>(text, values).catch(async (error) => {
            await session.query("rollback to start");
            throw error;
          });
        const result = await work(queriesOver({ query }, schema));
        await session.query("rollback");
        return result;
      }),
  };
}

function writerOf(session: Session, schema: string): Writer {
  return {
    async lock(locks) {
      const statements = lockStatements(schema, locks);
      if (statements) await session.query(statements);
    },
    async insert(name, rows) {
      let added = 0;
      for (const { text, values } of insertStatements(schema, name, rows))
        added += (await session.query(text, values)).count;
      return added;
    },
  };
}

export function* insertStatements(schema: string, name: keyof Tables, rows: readonly object[]) {
  const table = `"${schema}".${name}`;
  const text = `insert into ${table} select * from json_populate_recordset(null::${table}, $1) on conflict do nothing`;
  for (const batch of batchesOf(rows)) yield { text, values: [JSON.stringify(batch, (_, value) => toColumn(value))] };
}
