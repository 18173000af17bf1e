import { type AnswerCache, messageOf, type Store } from "@x/core";
import { sqlDocumentStore } from "../documents/document-store.js";
import { sqlFeedbackStore } from "../feedback/feedback-store.js";
import { postgresJobs } from "../jobs/postgres-jobs.js";
import { sqlLookLedger } from "../look-ledger.js";
import { sqlPromptStore } from "../prompt-store.js";
import { type StoreTools, storeTools } from "../transfer/transfer.js";
import { type Address, parseAddress } from "./address.js";
import { postgresAtExit } from "./at-exit.js";
import { postgresDatabase } from "./database.js";
import { migrateSchema } from "./format.js";
import { gateCall } from "./locks.js";
import { openPool, type Pool } from "./pool.js";
import { toColumn } from "./text.js";

async function connect(address: Address, create: boolean): Promise<{ address: Address; pool: Pool }> {
  const pool = openPool(address);
  try {
    await pool.use((session) => migrateSchema(session, address, create));
    return { address, pool };
  } catch (error) {
    await pool.close();
    if (!address.prefersTls || !messageOf(error).includes("does not support SSL")) throw error;
    return connect({ ...address, prefersTls: false, client: { ...address.client, ssl: false } }, create);
  }
}

export async function openPostgresStore(url: string, create: boolean): Promise<Store & StoreTools> {
  const { address, pool } = await connect(parseAddress(url), create);
  const database = postgresDatabase(pool, address);
  const { jobs, closeJobs, jobsProblem } = postgresJobs(address);
  return {
    prompts: sqlPromptStore(database),
    answers: answerCache(pool, address.schema),
    looks: sqlLookLedger(database),
    // No statement clears PostgreSQL's log and backups, so there is nothing to scrub with. The manual says what stays.
    feedback: sqlFeedbackStore(database),
    documents: sqlDocumentStore(database),
    jobs,
    ...storeTools(database),
    diagnose: jobsProblem,
    addAtExit: postgresAtExit(address),
    // Workers first, since their handlers use the store.
    close: () => closeJobs().finally(pool.close),
  };
}

/** One statement a call. Storing an answer twice changes nothing, so the pool may retry it. */
function answerCache(pool: Pool, schema: string): AnswerCache {
  const select = `select response from "${schema}".answers where key = $1`;
  const upsert = `insert into "${schema}".answers select $1, $2 from ${gateCall(schema, "shared")}
    on conflict (key) do update set response = excluded.response`;
  return {
    get: (key) =>
      pool.briefly(async ({ query }) => {
        const [row] = (await query<{ response: string }>(select, [toColumn(key)])).rows;
        return row && JSON.parse(row.response);
      }),
    set: (key, response) =>
      pool.briefly(async ({ query }) => void (await query(upsert, [toColumn(key), JSON.stringify(response)]))),
  };
}
