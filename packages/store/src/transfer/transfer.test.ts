import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRegistry } from "@x/versioning";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { anyPrompt } from "../../../../tooling/testing/any-prompt.js";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { fillStore, readWhole, sealed } from "../../../../tooling/testing/whole-store.js";
import { openStore } from "../index.js";
import { tables } from "./tables.js";

async function open(location = ":memory:") {
  const store = await openStore(location);
  onTestFinished(store.close);
  return Object.assign(store, { registry: createRegistry({ store: store.prompts }) });
}
type Opened = Awaited<ReturnType<typeof open>>;

async function filled(location?: string) {
  const store = await open(location);
  await fillStore(store);
  return store;
}

async function textOf(store: Opened): Promise<string> {
  const file = join(tempFolder(), "export.jsonl");
  expect((await store.exportTo(file)).faults).toEqual([]);
  return readFileSync(file, "utf8");
}

const load = (store: Opened, text: string) => store.importFrom(join(tempFolder({ text }), "text"));

/** An edit by someone who also mends the last line. */
function resealed(text: string): string {
  const lines = text.trimEnd().split("\n").slice(0, -1);
  const body = `${lines.join("\n")}\n`;
  const end = { rows: lines.length - 1, sha256: createHash("sha256").update(body).digest("hex") };
  return body + JSON.stringify({ end });
}

test("every table of the schema is exported by its key, and the sample store fills every column", async () => {
  const file = join(tempFolder(), "store.db");
  await filled(file);
  const raw = new Sqlite(file);
  onTestFinished(() => void raw.close());
  const all = (query: string) => raw.prepare<[], string>(query).pluck().all();
  const names = all("select name from sqlite_schema where type = 'table'");
  const keys = names.map((name) => [name, all(`select name from pragma_table_info('${name}') where pk order by pk`)]);
  expect(Object.fromEntries(tables.map(([name, { key }]) => [name, key]))).toEqual(Object.fromEntries(keys));
  for (const name of names) {
    for (const column of all(`select name from pragma_table_info('${name}')`)) {
      expect(all(`select count("${column}") from ${name}`)[0], `${name}.${column}`).toBeGreaterThan(0);
    }
  }
});

test("export then import is the identity", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a é"\\\n\r\0\u2028\ufeff😀') });
  const step = fc.record({
    name: fc.constantFrom("triage", "deleted", "new 😀", "__proto__"),
    prompt: anyPrompt,
    text,
    next: fc.constantFrom("label", "delete", "erase", "prune", "nothing"),
    severity: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
    const [source, target] = [await filled(), await open()];
    for (const [at, { name, prompt, text, next, severity }] of steps.entries()) {
      const { id } = await source.registry.commit(name, prompt, { message: text, author: text });
      const record = { id: `${at}${text}`, at, name, version: id, user: text, metadata: { prompt } };
      await source.feedback.add({
        executions: [sealed({ ...record, success: true })],
        feedback: [sealed({ ...record, type: "TIMEOUT", severity })],
      });
      await source.answers.set(text, { text });
      await source.looks.record({ key: id, rows: [text, "row 1"] });
      if (next === "label") await source.registry.setLabel(name, "production", id, { reason: text });
      if (next === "delete") await source.prompts.remove(name, at);
      if (next === "erase") await source.feedback.erase("u1");
      if (next === "prune") await source.feedback.remove({ until: at });
    }
    const exported = await textOf(source);
    await load(target, exported);
    expect(await readWhole(target)).toEqual(await readWhole(source));
    expect(await textOf(target)).toBe(exported);
  });
  await fc.assert(property, { numRuns: 20 });
});

test("an export is one moment's state, while the store goes on taking writes", async () => {
  const store = await filled(join(tempFolder(), "store.db"));
  const before = await textOf(store);
  const exporting = textOf(store);
  await store.prompts.remove("triage", 0);
  await store.feedback.erase("u1");
  expect(await exporting).toBe(before);
});

test("a file that was cut, edited or made by a newer release changes nothing", async () => {
  const text = await textOf(await filled());
  const lines = text.split("\n");
  const target = await open();
  const empty = await textOf(target);
  const cases: [string, string][] = [
    ["", "is empty"],
    ["name,text\n", "not a Whetstone export"],
    [text.slice(0, -30), "cut short"],
    [lines.slice(0, -2).join("\n"), "cut short"],
    [lines.toSpliced(3, 1).join("\n"), "rows, and this file has"],
    [text.replace("Release", "Relapse"), "does not match its checksum: it was edited"],
    [text + text, "after the export's last line"],
    [text.replace('"format":1', '"format":2'), "file format 2"],
    [text.replace(/"storeFormat":\d+/, '"storeFormat":999'), "store format 999"],
    [resealed(text.replace("Be brief", "Be rude")), "do not match their hash"],
    [resealed(text.replace("No such team", "Fine")), 'feedback "f2" does not match'],
    [resealed(text.replace('"table":"looks"', '"table":"sqlite_schema"')), "no table"],
    [resealed(text.replace('"number":1', '"number":"1"')), "must be a number"],
    [resealed(text.replace('"number":1', '"number":1,"more":1')), "a field that"],
    [resealed(lines.toSpliced(1, 0, lines[1] ?? "").join("\n")), "line 3: This row is repeated"],
  ];
  for (const [bad, words] of cases) await expect(load(target, bad)).rejects.toThrow(words);
  await expect(target.importFrom(tempFolder())).rejects.toMatchObject({ code: "FILE_UNREADABLE" });
  expect(await textOf(target)).toBe(empty);

  await load(target, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`);
  expect(await textOf(target)).toBe(text);
});

test("an import adds to what the store has, says what overlapped, and can be repeated", async () => {
  const text = await textOf(await filled());
  const target = await open();
  const { id } = await target.registry.commit("mine", "Route: {{text}}");
  await target.answers.set("plain", { text: "mine" });
  await target.looks.record({ key: "my look", rows: ["row 2"] });
  await target.feedback.add({ executions: [sealed({ id: "late", at: 0, name: "mine", version: id, success: false })] });
  expect(await load(target, text)).toMatchObject({
    added: { prompts: 5 },
    unchanged: 1,
    keptAnswers: 1,
    raisedLooks: 1,
  });
  expect(await readWhole(target)).toMatchObject({ answers: [{ text: "mine" }, { text: "billing" }], looks: [2, 3] });
  expect(await target.feedback.feedback({ name: "mine", limit: 9 })).toMatchObject([{ id: "f3" }]);
  const once = await textOf(target);
  await load(target, text);
  expect(await textOf(target)).toBe(once);
  expect(await target.feedback.erase("u1")).toEqual({ executions: 1, feedback: 1, examples: 1, answers: 1 });
});

test.each<[string, (store: Opened) => Promise<unknown>]>([
  ['prompt "triage"', (store) => store.registry.commit("triage", "Another history")],
  ['prompt "deleted"', (store) => store.registry.commit("deleted", "Alive here")],
  ['prompt "triage"', (store) => fillStore(store).then(() => store.prompts.remove("triage", 0))],
  ['prompt "triage"', (store) => fillStore(store).then(() => store.registry.removeLabel("triage", "production"))],
  ['"f3"', (store) => store.feedback.add({ feedback: [sealed({ id: "f3", at: 0, type: "TIMEOUT", severity: 1 })] })],
])("a conflict on %s leaves the store as it was (%#)", async (words, prepare) => {
  const target = await open();
  await prepare(target);
  const before = await textOf(target);
  const refusal = { code: "CONFLICT", message: expect.stringContaining(words) };
  await expect(load(target, await textOf(await filled()))).rejects.toMatchObject(refusal);
  expect(await textOf(target)).toBe(before);
});

test("an export of the first format is migrated", async () => {
  const text = await textOf(await filled());
  const later = /^{"table":"(prompt_records|executions|feedback|held_examples|tag_\w+|document\w+)".*\n/gm;
  const target = await open();
  await load(target, resealed(text.replace(/"storeFormat":\d+/, '"storeFormat":1').replace(later, "")));
  expect((await target.registry.get("triage@production")).number).toBe(1);
});

test("an export replaces only an export, and only when asked", async () => {
  const folder = tempFolder();
  const [db, file] = [join(folder, "store.db"), join(folder, "out", "a.jsonl")];
  const store = await filled(db);
  await store.exportTo(file);
  await expect(store.exportTo(file)).rejects.toThrow("exists");
  await store.exportTo(file, { overwrite: true });
  writeFileSync(file, "notes");
  for (const other of [db, folder, file]) {
    await expect(store.exportTo(other, { overwrite: true })).rejects.toThrow("not an export");
  }
  expect(readdirSync(join(folder, "out"))).toEqual(["a.jsonl"]);
});
