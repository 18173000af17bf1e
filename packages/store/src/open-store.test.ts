import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { definePrompt, hashOf, type Move } from "@x/core";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { openStore } from "./index.js";

const newFile = () => join(tempFolder(), "store.db");
const prompt = definePrompt("Hello");
const version = { name: "p", id: "aaaaaa", parents: [], contentHash: hashOf(prompt), createdAt: 0, prompt };

async function open(location = ":memory:") {
  const store = await openStore(location);
  onTestFinished(store.close);
  return store;
}

function connect(file: string) {
  const connection = new Sqlite(file);
  onTestFinished(() => void connection.close());
  return connection;
}

async function expectRefusedUntouched(file: string, code: string, words: string) {
  const state = () => [readdirSync(dirname(file)), readFileSync(file).toString("hex")];
  const before = state();
  await expect(openStore(file)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  expect(state()).toEqual(before);
}

test("makes its folders, and keeps what was written before close", async () => {
  const file = join(tempFolder(), "a", "b", "store.db");
  const store = await openStore(file);
  const answer = { text: "\0 \ud800 é", usage: { inputTokens: 1, outputTokens: 2 } };
  await Promise.all([store.answers.set("k", { text: "old" }), store.answers.set("k", answer), store.close()]);
  await expect(store.answers.get("k")).rejects.toThrow("closed");
  const { answers } = await open(file);
  expect([await answers.get("k"), await answers.get("K")]).toEqual([answer, undefined]);
  expect(connect(file).pragma("journal_mode", { simple: true })).toBe("wal");
});

test("equal contents are stored once", async () => {
  const file = newFile();
  const { prompts } = await open(file);
  for (const other of [{}, { name: "q" }, { id: "bbbbbb" }]) await prompts.addVersion({ ...version, ...other });
  expect(connect(file).prepare("select hash from contents").pluck().all()).toEqual([version.contentHash]);
});

test("a failed transaction leaves nothing, and takes no concurrent write with it", async () => {
  const { prompts, answers } = await open();
  const toNowhere: Move = { name: "p", kind: "branch", ref: "main", to: "absent", at: 0 };
  const failing = expect(prompts.addVersion(version, toNowhere)).rejects.toMatchObject({ code: "STORE_FAILED" });
  const keys = Array.from({ length: 50 }, (_, at) => String(at));
  for (const key of keys) await answers.set(key, { text: key });
  await failing;
  expect(await prompts.names()).toEqual([]);
  for (const key of keys) expect(await answers.get(key)).toEqual({ text: key });
});

test("two stores of one process share a file without blocking each other", async () => {
  const file = newFile();
  const stores = await Promise.all([open(file), open(file)]);
  const looks = stores.map(({ looks }, at) => looks.record({ key: String(at), rows: ["a"] }));
  expect((await Promise.all(looks)).sort()).toEqual([1, 2]);
});

test("a look is one more than any of its rows has met, and a known key is no new look", async () => {
  const { looks } = await open();
  const many = Array.from({ length: 40_000 }, (_, at) => `row ${at}`);
  expect(await looks.record({ key: "first", rows: ["a", "b", "a"] })).toBe(1);
  expect(await looks.record({ key: "second", rows: [...many, "b", "c"] })).toBe(2);
  expect(await looks.record({ key: "first", rows: ["d"] })).toBe(1);
  expect(await Promise.all([["a"], ["b"], ["a", "c"], ["d"], []].map(looks.peek))).toEqual([2, 3, 3, 1, 1]);
});

test("a newer format is refused untouched, also by a store that is already open", async () => {
  const file = newFile();
  const store = await openStore(file);
  new Sqlite(file).exec("pragma user_version = 999").close();
  await expect(store.prompts.addVersion(version)).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
  await store.close();
  await expectRefusedUntouched(file, "STORE_TOO_NEW", "format 999");
});

test.each(["x", "text,expected\n".repeat(100)])("a text file is refused untouched (%#)", async (text) => {
  await expectRefusedUntouched(join(tempFolder({ a: text }), "a"), "STORE_FAILED", "not a Whetstone store");
});

test.each(["delete", "wal"])("another program's database in %s mode is refused untouched", async (mode) => {
  const file = newFile();
  new Sqlite(file).exec(`pragma journal_mode = ${mode}; create table prompts (a)`).close();
  await expectRefusedUntouched(file, "STORE_FAILED", "not a Whetstone store");
});

test("another program's left-over log is not folded into its database", async () => {
  const [live, crashed] = [newFile(), newFile()];
  connect(live).exec("pragma journal_mode = wal; create table notes (a)");
  for (const suffix of ["", "-wal", "-shm"]) copyFileSync(live + suffix, crashed + suffix);
  await expectRefusedUntouched(crashed, "STORE_FAILED", "not a Whetstone store");
});

test("another database's URL is refused without its password", async () => {
  const error = await openStore("mysql://user:s3cret@127.0.0.1/name").catch((caught) => caught);
  expect(error).toMatchObject({ code: "INVALID_ARGUMENT", message: expect.stringContaining("PostgreSQL") });
  expect(inspect(error)).not.toContain("s3cret");
});

test("says what is wrong with a path", async () => {
  const folder = tempFolder({ file: "" });
  await expect(openStore("")).rejects.toThrow("empty");
  await expect(openStore(folder)).rejects.toThrow("is a folder");
  await expect(openStore(join(folder, "file", "store.db"))).rejects.toThrow("where a folder is needed");
});
