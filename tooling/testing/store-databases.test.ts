// What every database must do alike, beyond the contracts of single ports.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";
import { describe, expect, test } from "vitest";
import { tempFolder } from "./files.js";
import { locations, testStore } from "./store-locations.js";
import { fillStore, readWhole, sealed } from "./whole-store.js";

const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const execution = (id: string, user?: string) => sealed({ id, at: 1, name: "p", version: "v", success: true, user });
const complaint = (id: string, more = {}) => sealed({ id, at: 1, type: "TIMEOUT", severity: 1, ...more });

async function textOf(store: Awaited<ReturnType<typeof openStore>>) {
  const file = join(tempFolder(), "export.jsonl");
  expect((await store.exportTo(file)).faults).toEqual([]);
  return { file, text: readFileSync(file, "utf8") };
}

describe.each(locations)("%s", (_, locate) => {
  /** Two stores on one database, as two processes would have. */
  async function pair() {
    const location = await locate();
    return Promise.all([testStore(location), testStore(location)]);
  }

  test("only a store that exists opens without create, and close waits for the calls made", async () => {
    const location = await locate();
    await expect(openStore(location, { create: false })).rejects.toMatchObject({ code: "NOT_FOUND" });
    await expect(openStore(location, { create: false })).rejects.toMatchObject({ code: "NOT_FOUND" });
    const store = await openStore(location);
    const answer = { text: "\0 \ud800 é" };
    await Promise.all([...times(30, (at) => store.answers.set(`k\0${at}`, answer)), store.close(), store.close()]);
    await expect(store.answers.get("k")).rejects.toThrow("closed");
    const again = await openStore(location, { create: false });
    expect(await again.answers.get("k\u000029").finally(again.close)).toEqual(answer);
  });

  test("text keeps its NULs and its byte order, and a lone surrogate in a column becomes U+FFFD", async () => {
    const { documents, prompts } = await testStore(await locate());
    const ids = ["", "\0", "\0\x01", "\x01", "\x01\x01", "\x01\x02", "\x02", "B", "\\u0000", "a", "a\0", "é", "😀"];
    await documents.write(ids.map((id) => ({ kind: "note", id, group: id, at: 1, body: id })));
    const listed = await documents.list({ kind: "note", ids, limit: 99 });
    expect(listed.reverse()).toMatchObject(ids.map((id) => ({ id, group: id, body: id })));
    const registry = createRegistry({ store: prompts });
    await registry.commit("p", "Hi", { message: "a\0\ud800b" });
    expect((await registry.get("p")).message).toBe("a\0\ufffdb");
  });

  test("numbers of any size are compared and summed", async () => {
    const { feedback, prompts } = await testStore(await locate());
    await feedback.add({ feedback: [complaint("f", { at: 2 ** 52, severity: 1e-200 })] });
    expect(await feedback.tally({ since: 0.5, until: Infinity })).toEqual([
      { type: "TIMEOUT", count: 1, severitySum: 1e-200, severitySquares: 0 },
    ]);
    expect(await prompts.versions("p", { number: 2 ** 40, before: 1e30 })).toEqual([]);
  });

  test("an import of SQLite's export gives the same export, and a conflict changes nothing", async () => {
    const [source, target] = [await testStore(":memory:"), await testStore(await locate())];
    await fillStore(source);
    await source.feedback.add({ executions: times(1500, (at) => execution(`${"aB_"[at % 3]}${at}`, "\0")) });
    const { file, text } = await textOf(source);
    await target.importFrom(file);
    expect(await readWhole(target)).toEqual(await readWhole(source));
    expect((await target.importFrom(file)).added).toMatchObject({ executions: 0, documents: 0 });
    expect((await textOf(target)).text).toBe(text);

    await source.answers.set("new", { text: "new" });
    await source.documents.write([{ kind: "note", id: "n2", at: 0, body: "changed" }]);
    await expect(target.importFrom((await textOf(source)).file)).rejects.toThrow('differ on the note document "n2".');
    expect((await textOf(target)).text).toBe(text);
  });

  test("looks at once get different numbers", async () => {
    const stores = await pair();
    const looks = times(8, (at) => stores[at % 2]?.looks.record({ key: `${at}`, rows: [`${at}`, "shared"] }));
    expect((await Promise.all(looks)).sort()).toEqual(times(8, (at) => at + 1));
  });

  test("feedback and its execution find each other when they are added at once", async () => {
    const [one, other] = await pair();
    for (let at = 0; at < 40; at++) {
      await Promise.all([
        one.feedback.add({ executions: [execution(`e${at}`)] }),
        other.feedback.add({ feedback: [complaint(`f${at}`, { executionId: `e${at}` })] }),
      ]);
    }
    expect(await one.feedback.tally({ name: "p", version: "v" })).toMatchObject([{ count: 40 }]);
  });

  test("nothing made of a user's feedback outlives an erasure that runs beside its writing", async () => {
    const [one, other] = await pair();
    for (let at = 0; at < 12; at++) {
      const id = `f${at}`;
      await one.feedback.add({ feedback: [complaint(id, { user: "u" })] });
      const answers = await one.feedback.answersFor([id]);
      await Promise.all([
        answers.set(id, { text: "theirs" }),
        one.feedback.add({ examples: [sealed({ id, at: 1, feedbackId: id, input: {}, output: "theirs" })] }),
        other.feedback.erase("u"),
        one.documents.write([{ kind: "note", id, at: 1, body: "theirs", sources: [id] }]),
      ]);
    }
    expect(Object.entries((await one.verify()).rows).filter(([, count]) => count > 0)).toEqual([]);
  });
});
