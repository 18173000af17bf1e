import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { fillStore } from "../../../../tooling/testing/whole-store.js";
import { openStore } from "../index.js";

async function faultsAfter(damage: (file: string) => void): Promise<string> {
  const file = join(tempFolder(), "store.db");
  const store = await openStore(file);
  await fillStore(store).finally(store.close);
  damage(file);
  const reopened = await openStore(file);
  const { faults } = await reopened.verify().finally(reopened.close);
  return faults.map(({ message }) => message).join("\n");
}

test("a sound store has no faults", async () => {
  expect(await faultsAfter(() => {})).toBe("");
});

test.each([
  ["update contents set body = replace(body, 'brief', 'rude')", /their hash.\nVersion 2 of "triage" does not match/],
  ["delete from contents where body like '%Aside%'", /^Version 3 of "triage" has lost its contents/],
  ["update versions set parents = '[]' where number = 3", /^Version 3 of "triage" does not match its id/],
  ["update versions set parents = '{' where number = 3", /unreadable list of parents/],
  ["delete from versions where name = 'triage' and number = 1", /Version 2 of "triage" has the parent/],
  ["delete from versions where name = 'triage' and number = 2", /some are missing.*branch "main".*Move 2/s],
  ["delete from prompts where name = 'reused'", /"reused" has versions, but is not listed/],
  [
    "update refs set version_id = (select id from versions where number = 3) where kind = 'label'",
    /not where its last/,
  ],
  ["delete from refs where kind = 'label'", /^The label "production" of "triage" is missing/],
  ["delete from moves where name = 'triage' and number = 4", /"production" of "triage" has a gap before move 5/],
  ["update prompt_records set details = ''", /metadata of "archived"/],
  ["update executions set user_id = 'u2'", /^The execution "e1" does not match/],
  ["update feedback set severity = 0.5", /"f1".*\n.*"f2".*\n.*"f3"/],
  ["update feedback set name = 'other' where id = 'f1'", /"f1" is not filed under/],
  ["update held_examples set body = 'x'", /example "x1" does not match/],
  ["delete from feedback where id = 'f1'", /"x1" has outlived/],
  ["update documents set body = '{' where id = 'n2'", /^The note document "n2" is unreadable/],
  ["update document_sources set feedback_id = 'gone'", /^The note document "n1" has outlived/],
  ["drop table looks; update answers set response = ''", /looks cannot be checked.*answer "plain"/s],
])("finds: %s", async (statement, expected) => {
  const damage = (file: string) => new Sqlite(file).exec(`pragma foreign_keys = off; ${statement}`).close();
  expect(await faultsAfter(damage)).toMatch(expected);
});

test("finds a damaged page that no hash covers", async () => {
  const faults = await faultsAfter((file) => {
    const raw = new Sqlite(file);
    const page = raw.prepare("select rootpage from sqlite_schema where name = 'feedback_by_user'").pluck().get();
    const size = Number(raw.pragma("page_size", { simple: true }));
    raw.close();
    writeFileSync(file, readFileSync(file).fill(0xff, (Number(page) - 1) * size, Number(page) * size));
  });
  expect(faults).toMatch(/^The file is damaged/);
});
