import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { definePrompt, render } from "@x/core";
import { readSqliteSchema } from "@x/store";
import { schemaContext } from "@x/versioning";
import { expect, test } from "vitest";
import { tempFolder } from "./files.js";

const Sqlite = createRequire(new URL("../../packages/store/package.json", import.meta.url))("better-sqlite3");

test("a SQLite file becomes a prompt's variables", async () => {
  const file = join(tempFolder(), "shop.db");
  new Sqlite(file)
    .exec(
      `create table users (id integer primary key autoincrement, name text not null);
       create table "my ""orders""" (user references users(id));
       create virtual table notes using fts5(body);
       create view names as select name from users;
       insert into users (name) values ('a'), ('b')`,
    )
    .close();
  const context = schemaContext(await readSqliteSchema(file));
  expect(render(definePrompt("{{dialect}}, {{total_rows}}\n{{schema}}"), context)[0]?.content.split("\n")).toEqual([
    "SQLite, 2",
    '"my ""orders"""(user references users(id)): 0 rows',
    "view names(name TEXT)",
    "notes(body): 0 rows",
    "users(id INTEGER primary key, name TEXT not null): 2 rows",
  ]);
  expect(context.capabilities).toContain("full-text search");
  expect(schemaContext(await readSqliteSchema(file, { rowCounts: false })).total_rows).toBeUndefined();
});

test("what is no database is refused, and none is made", async () => {
  const folder = tempFolder({ "notes.txt": "text ".repeat(200) });
  for (const name of ["notes.txt", "absent.db"]) {
    await expect(readSqliteSchema(join(folder, name))).rejects.toMatchObject({ code: "FILE_UNREADABLE" });
  }
  expect(existsSync(join(folder, "absent.db"))).toBe(false);
});
