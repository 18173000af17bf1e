import { randomUUID } from "node:crypto";
import type { Job } from "@x/core";
import PgBoss from "pg-boss";
import type { Pool } from "../postgres/pool.js";
import { mostAttempts } from "./rules.js";
import type { Timing } from "./timing.js";

/** One run of a job. Once the job is taken again its `attempt` differs, and this run can change nothing. */
export interface Claim {
  readonly type: string;
  readonly id: string;
  readonly attempt: number;
  readonly payload: unknown;
}

export type Queue = Awaited<ReturnType<typeof openQueue>>;

/**
 * pg-boss's queues, without its workers and timers. Version 10 has no heartbeat, and lets a stale worker end another's
 * run, so a few statements here go to its table. That is why its minor version is pinned.
 */
export async function openQueue(pool: Pool, schema: string, { leaseSeconds, retrySeconds }: Timing) {
  const query = <Row>(text: string, values?: unknown[]) => pool.use((session) => session.query<Row>(text, values));
  const hasSchema = (await query("select from pg_namespace where nspname = $1", [schema])).count > 0;
  // Even with "if not exists" this needs a right on the database, which the owner of the schema may lack.
  const executeSql = (text: string, values?: unknown[]) =>
    query(hasSchema ? text.replace(/CREATE SCHEMA IF NOT EXISTS \w+/, "select") : text, values);
  const boss = new PgBoss({ db: { executeSql }, schema, supervise: false, schedule: false });
  await boss.start();
  const made = new Set<string>();
  const held = (rows: string) => `(name, id, retry_count) in (${rows}) and state = 'active'`;
  const one = held("($1, $2::uuid, $3::int)");
  const keyOf = ({ type, id, attempt }: Claim) => [type, id, attempt];

  return {
    async add(jobs: readonly Job[]): Promise<void> {
      for (const name of new Set(jobs.map(({ type }) => type))) {
        // "short" lets one job of a key wait.
        if (!made.has(name)) await boss.createQueue(name, { name, policy: "short" });
        made.add(name);
      }
      const rows = jobs.map(({ type, payload, key }, at) => ({
        // Jobs of one moment run in the order of their ids.
        id: at.toString(16).padStart(8, "0") + randomUUID().slice(8),
        name: type,
        // As text, since jsonb holds no U+0000 and reorders keys.
        data: { json: JSON.stringify({ payload }) },
        singletonKey: key === undefined ? randomUUID() : JSON.stringify(key),
        expireInSeconds: leaseSeconds,
        retryLimit: mostAttempts - 1,
        retryDelay: retrySeconds,
      }));
      // Of twins in one statement, the planner would choose which stays.
      const firsts = new Map(rows.reverse().map((row) => [`${row.singletonKey} ${row.name}`, row]));
      await pool.use(async (session) => {
        await session.query("begin");
        await boss.insert([...firsts.values()], { db: { executeSql: session.query } });
        await session.commit();
      });
    },

    async take(type: string, batchSize: number): Promise<Claim[]> {
      // pg-boss would swallow the error.
      let answer: Promise<{ rows: unknown[] }> | undefined;
      const executeSql = (text: string, values: unknown[]) => {
        answer = query(text, values);
        return answer;
      };
      const jobs = await boss.fetch<{ json: string }>(type, { batchSize, includeMetadata: true, db: { executeSql } });
      await answer;
      return jobs
        .sort((a, b) => Number(a.createdOn) - Number(b.createdOn) || (a.id < b.id ? -1 : 1))
        .map(({ id, retryCount, data }) => ({ type, id, attempt: retryCount, payload: JSON.parse(data.json).payload }));
    },

    /** Extends these leases, and returns the claims that have lost theirs. */
    async renew(claims: readonly Claim[]): Promise<Claim[]> {
      if (claims.length === 0) return [];
      const { rows } = await query<{ id: string; retry_count: number }>(
        `update ${schema}.job set started_on = now()
         where ${held("select * from unnest($1::text[], $2::uuid[], $3::int[])")} returning id, retry_count`,
        [claims.map(({ type }) => type), claims.map(({ id }) => id), claims.map(({ attempt }) => attempt)],
      );
      return claims.filter(({ id, attempt }) => !rows.some((row) => row.id === id && row.retry_count === attempt));
    },

    /** Frees the jobs of silent workers. After a restart all were silent, so they first get a lease's time to return. */
    async sweep(): Promise<void> {
      const settled = "select where pg_postmaster_start_time() < now() - make_interval(secs => $1)";
      if ((await query(settled, [leaseSeconds])).count > 0) await boss.maintain();
    },

    done: (claim: Claim) => query(`delete from ${schema}.job where ${one}`, keyOf(claim)),

    failed: (claim: Claim) =>
      pool.use(async (session) => {
        await session.query("begin");
        const { count } = await session.query(`select from ${schema}.job where ${one} for update`, keyOf(claim));
        // The error is not stored: it may quote a user, and erasure does not reach the queue.
        if (count > 0) await boss.fail(claim.type, claim.id, {}, { db: { executeSql: session.query } });
        await session.query("commit");
      }),

    /** Costs the job no attempt. */
    handBack: (claim: Claim) =>
      query(`update ${schema}.job set state = 'retry', retry_limit = retry_limit + 1 where ${one}`, keyOf(claim)),
  };
}
