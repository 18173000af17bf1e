import { sql } from "kysely";
import { rowsOf } from "../transfer/tables.js";
import { type Check, hashOrNone, parseOrNone, quoted } from "./check.js";

export const checkContents: Check = async function* (db) {
  for await (const { hash, body } of rowsOf(db, "contents")) {
    if (hashOrNone(parseOrNone(body)) !== hash) yield `The contents ${hash} do not match their hash.`;
  }
};

export const checkDetails: Check = async function* (db) {
  for await (const { name, details } of rowsOf(db, "prompt_records")) {
    if (!parseOrNone(details)) yield `The metadata of ${quoted(name)} is unreadable.`;
  }
};

export const checkVersions: Check = async function* (db) {
  const versions = db
    .selectFrom("versions")
    .leftJoin("contents", "contents.hash", "versions.content_hash")
    .leftJoin("prompts", "prompts.name", "versions.name")
    .select(["versions.name", "number", "id", "parents", "content_hash", "body", "prompts.name as listed"])
    .orderBy("versions.name")
    .orderBy("number");
  let before: { name: string; number: number } | undefined;
  const earlier = new Set<unknown>();
  for await (const { name, number, id, body, ...row } of versions.stream()) {
    const subject = `Version ${number} of ${quoted(name)}`;
    if (before?.name !== name) {
      earlier.clear();
      if (row.listed === null) yield `The prompt ${quoted(name)} has versions, but is not listed.`;
    } else if (number !== before.number + 1) yield `${subject} follows version ${before.number}: some are missing.`;
    const parents = parseOrNone(row.parents);
    if (!Array.isArray(parents)) yield `${subject} has an unreadable list of parents.`;
    else {
      for (const parent of parents) {
        if (!earlier.has(parent)) yield `${subject} has the parent ${parent}, which is no earlier version.`;
      }
    }
    if (body === null) yield `${subject} has lost its contents, ${row.content_hash}.`;
    else if (hashOrNone({ prompt: parseOrNone(body), parents }) !== id)
      yield `${subject} does not match its id, ${id}.`;
    earlier.add(id);
    before = { name, number };
  }
};

const absent = (table: string, column: string) =>
  sql<boolean>`${sql.ref(column)} is not null and not exists (
    select 1 from ${sql.table("versions")}
    where versions.name = ${sql.ref(`${table}.name`)} and versions.id = ${sql.ref(column)})`;

export const checkRefs: Check = async function* (db) {
  for await (const row of db.selectFrom("refs").selectAll().where(absent("refs", "version_id")).stream()) {
    yield `The ${row.kind} ${quoted(row.ref)} of ${quoted(row.name)} points at ${row.version_id}, which is no version.`;
  }
};

/** Replaying the log must lead, step by step, to where each label and branch is. */
export const checkMoves: Check = async function* (db) {
  for await (const row of db.selectFrom("moves").selectAll().where(absent("moves", "to_id")).stream()) {
    yield `Move ${row.number} of ${quoted(row.name)} leads to ${row.to_id}, which is no version.`;
  }
  const subjectOf = (row: { name: string; kind: string; ref: string }) =>
    `The ${row.kind} ${quoted(row.ref)} of ${quoted(row.name)}`;
  const replayed = new Map<string, string | null>();
  for await (const move of rowsOf(db, "moves")) {
    const subject = subjectOf(move);
    if ((replayed.get(subject) ?? null) !== move.from_id) yield `${subject} has a gap before move ${move.number}.`;
    replayed.set(subject, move.to_id);
  }
  for await (const ref of rowsOf(db, "refs")) {
    const subject = subjectOf(ref);
    if (replayed.get(subject) !== ref.version_id) yield `${subject} is not where its last move left it.`;
    replayed.delete(subject);
  }
  for (const [subject, id] of replayed) if (id !== null) yield `${subject} is missing; its last move was to ${id}.`;
};
