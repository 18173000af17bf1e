import { WhetstoneError } from "@x/core";
import pg from "pg";
import type { Address } from "./address.js";
import { isPassing, postgresFailure } from "./failure.js";
import { fromColumn } from "./text.js";

/** One connection, lent for the length of a call. */
export interface Session {
  /** With no values, `text` may be several statements, and the result is the last one's. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<{ rows: Row[]; count: number }>;
  /** Lifts the time limit on this call's queries. */
  unhurried(): void;
  /** From here on the call has effects that a retry could double. */
  noRetry(): void;
  commit(): Promise<void>;
}

export interface Pool {
  /** Runs `work` again where its connection proves dead or deadlocked, unless it got as far as `commit` or `noRetry`. */
  use<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** As `use`, within a transaction whose statements the server itself ends at the time limit. */
  briefly<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** Waits for the calls already made. */
  close(): Promise<void>;
}

const { INT8, NUMERIC, TEXT } = pg.types.builtins;
// Kept off pg's global table of parsers, which the application may use too.
const parsers: Record<number, (text: string) => unknown> = { [INT8]: Number, [NUMERIC]: Number, [TEXT]: fromColumn };
const types = { getTypeParser: (oid: number) => parsers[oid] ?? pg.types.getTypeParser(oid) };

export function openPool({ client: config, shown, poolSize, connectMs, statementMs }: Address): Pool {
  // The pool's own time limit covers the wait for a busy connection too, so connecting has a shorter one here.
  class Client extends pg.Client {
    constructor() {
      super({ ...config, types, connectionTimeoutMillis: connectMs });
      // The query under way fails by itself. Unheard, the event would end the process.
      this.on("error", () => {});
    }
  }
  const pool = new pg.Pool({
    Client,
    max: poolSize,
    connectionTimeoutMillis: connectMs && connectMs + statementMs,
    allowExitOnIdle: true,
  });
  // An idle connection died. The pool drops it, and the next call opens another.
  pool.on("error", () => {});
  const ready = new WeakSet<pg.PoolClient>();
  const running = new Set<Promise<unknown>>();
  let closed: Promise<void> | undefined;

  async function use<T>(work: (session: Session) => Promise<T>): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      const client = await pool.connect().catch((error) => Promise.reject(postgresFailure(error, shown)));
      // Later than the server's own limit, for a server that no longer answers.
      const { session, state } = sessionOf(client, statementMs + 1000);
      try {
        // Some hosts round floats by default, which would break checksums.
        if (!ready.has(client)) await session.query("set extra_float_digits = 3");
        ready.add(client);
        const result = await work(session);
        client.release();
        return result;
      } catch (error) {
        // Closing the connection rolls back whatever it had begun.
        client.release(true);
        // After a restart, every connection of the pool may turn out to be dead.
        if (state.repeatable && isPassing(error) && attempt < Math.max(poolSize, 3)) continue;
        throw postgresFailure(error, shown, state.committing);
      }
    }
  }

  async function tracked<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (closed) throw new WhetstoneError("STORE_FAILED", "The store is closed.", { place: { file: shown } });
    const result = use(work);
    running.add(result);
    return result.finally(() => running.delete(result));
  }

  return {
    use: tracked,
    // A backend that waits for a lock does not notice that its client has left. A setting for the whole session would
    // reach other programs behind a pooler.
    briefly: (work) =>
      tracked(async (session) => {
        await session.query(`begin; set local statement_timeout = ${statementMs}`);
        const result = await work(session);
        await session.query("commit");
        return result;
      }),
    close() {
      closed ??= Promise.allSettled(running).then(() => pool.end());
      return closed;
    },
  };
}

function sessionOf(client: pg.PoolClient, timeoutMs: number | undefined) {
  const state = { repeatable: true, committing: false, timeoutMs };
  const session: Session = {
    async query(text, values) {
      const results = await client.query({ text, values, query_timeout: state.timeoutMs } as pg.QueryConfig);
      const last = [results].flat().at(-1);
      return { rows: last?.rows ?? [], count: last?.rowCount ?? 0 };
    },
    unhurried: () => void Object.assign(state, { timeoutMs: undefined }),
    noRetry: () => void Object.assign(state, { repeatable: false }),
    async commit() {
      Object.assign(state, { repeatable: false, committing: true });
      await session.query("commit");
    },
  };
  return { session, state };
}
