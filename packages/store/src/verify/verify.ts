import { messageOf } from "@x/core";
import { sql } from "kysely";
import type { Queries } from "../database.js";
import { type TableName, tables } from "../transfer/tables.js";
import type { Check } from "./check.js";
import { checkContents, checkDetails, checkMoves, checkRefs, checkVersions } from "./prompts.js";
import { checkAnswers, checkDocuments, checkExamples, checkExecutions, checkFeedback } from "./records.js";

export interface Fault {
  /** Absent for a fault of the database's file. */
  readonly table?: string;
  readonly message: string;
}

export interface Verification {
  /** How many rows each table has. */
  readonly rows: Readonly<Record<string, number>>;
  /** The first 10,000. */
  readonly faults: readonly Fault[];
  readonly faultCount: number;
}

const mostFaults = 10_000;

/** `null` marks a table whose rows hold no hash and nothing to parse. A new table fails to compile until it is here. */
const checks: Record<TableName, Check | null> = {
  prompts: null,
  prompt_records: checkDetails,
  contents: checkContents,
  versions: checkVersions,
  refs: checkRefs,
  moves: checkMoves,
  looks: null,
  look_rows: null,
  executions: checkExecutions,
  feedback: checkFeedback,
  held_examples: checkExamples,
  answers: checkAnswers,
  tag_sources: null,
  tag_answers: null,
  documents: checkDocuments,
  document_sources: null,
};

export async function verify(db: Queries, integrity?: (db: Queries) => Promise<string[]>): Promise<Verification> {
  const result = { rows: {} as Record<string, number>, faults: [] as Fault[], faultCount: 0 };
  const report = (fault: Fault) => result.faultCount++ < mostFaults && result.faults.push(fault);

  const damage = (await integrity?.(db).catch((error) => [messageOf(error)])) ?? [];
  for (const found of damage) report({ message: `The file is damaged: ${found}` });
  for (const [table] of tables) {
    // One table that cannot be read must not hide the faults of the rest.
    try {
      const counted = await sql<{ count: number }>`select count(*) as count from ${sql.table(table)}`.execute(db);
      result.rows[table] = Number(counted.rows[0]?.count);
      for await (const message of checks[table]?.(db) ?? []) report({ table, message });
    } catch (error) {
      report({ table, message: `The table ${table} cannot be checked: ${messageOf(error)}.` });
    }
  }
  return result;
}
