import { createHash } from "node:crypto";
import type { Locks } from "../database.js";

/** A call that takes an advisory lock until its transaction ends. Hashing keeps clear of an application's locks. */
export function lockCall(schema: string, name: string, mode: keyof Locks): string {
  const key = createHash("sha256").update(`whetstone ${schema} ${name}`).digest().readBigUInt64BE() >> 1n;
  return `pg_advisory_xact_lock${mode === "shared" ? "_shared" : ""}(${key})`;
}

/** Every write holds this lock: shared, or exclusive to be the only writer. */
export const gateCall = (schema: string, mode: keyof Locks) => lockCall(schema, "", mode);

/** In one order for all writers, so that no two wait for each other. */
export function lockStatements(schema: string, { exclusive = [], shared = [] }: Locks): string {
  return [...new Set([...exclusive, ...shared])]
    .sort()
    .map((name) => `select ${lockCall(schema, name, exclusive.includes(name) ? "exclusive" : "shared")}`)
    .join("; ");
}
