import { type DocumentChange, type DocumentStore, memoryDocuments } from "@x/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { locations, testStore } from "./store-locations.js";
import { sealed } from "./whole-store.js";

const note = (id: string, more: Partial<DocumentChange> = {}) => ({ kind: "note", id, at: 1, body: id, ...more });
const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const complaint = (id: string, user: string) => sealed({ id, at: 1, type: "TIMEOUT", severity: 1, user });

describe.each(locations)("%s", (_, locate) => {
  async function start() {
    const location = await locate();
    const store = await testStore(location);
    const ids = async (query = {}) =>
      (await store.documents.list({ kind: "note", limit: 5000, ...query })).map(({ id }) => id);
    return { ...store, location, ids };
  }

  test("a write makes all its changes or none, as their revisions say", async () => {
    const { documents, ids } = await start();
    const body = { z: ["\0 \ud800", null], a: 0.1 + 0.2 };
    expect(await documents.write([note("a", { expected: null, group: "g", body }), note("b")])).toBe(true);
    expect(await documents.get("note", "a")).toEqual({ kind: "note", id: "a", group: "g", at: 1, revision: 1, body });
    expect(await documents.get("other", "a")).toBeUndefined();
    for (const stale of [note("a", { expected: null }), note("a", { expected: 2 }), note("c", { expected: 1 })]) {
      expect(await documents.write([note("d"), note("b", { body: undefined }), stale])).toBe(false);
    }
    expect([await documents.write([]), await ids()]).toEqual([true, ["b", "a"]]);

    const changes = [note("a", { expected: 1 }), note("a", { body: null, at: 2 }), note("b", { body: undefined })];
    expect(await documents.write(changes)).toBe(true);
    const left = await documents.list({ kind: "note", limit: 9 });
    expect(left).toEqual([{ kind: "note", id: "a", at: 2, revision: 2, body: null }]);
  });

  test("pages give each document once, and filters and removal keep to their kind, group and time", async () => {
    const { documents, ids } = await start();
    const all = times(2500, (at) => note(`n${1000 + at}`, { at: at >> 4, group: `g${at % 2}` }));
    await documents.write([...all, note("n1000", { kind: "other", group: "g0", at: 0 })]);
    const seen: string[] = [];
    for (let after: { at: number; id: string } | undefined; ; ) {
      const page = await documents.list({ kind: "note", limit: 333, after });
      seen.push(...page.map(({ id }) => id));
      after = page.at(-1);
      if (!after) break;
    }
    expect(seen).toEqual(all.map(({ id }) => id).reverse());
    expect(await ids({ group: "g0", limit: 2 })).toEqual(["n3498", "n3496"]);
    expect([await ids({ ids: ["n1000", "n2000", "none"] }), await ids({ ids: [] })]).toEqual([["n2000", "n1000"], []]);
    expect(await documents.remove({ kind: "note", group: "g0", until: 2 })).toBe(16);
    expect(await documents.remove({ kind: "note" })).toBe(2484);
    expect(await ids({ kind: "other" })).toEqual(["n1000"]);
  });

  test("a document goes with its user or any of its sources, and is not stored once one is gone", async () => {
    const { documents, feedback, ids, verify } = await start();
    await feedback.add({ feedback: [complaint("f1", "u1"), complaint("f2", "u2")] });
    await documents.write([
      ...[note("theirs", { user: "u1" }), note("quoting", { sources: ["f1", "f2", "f1"] })],
      ...[note("other", { user: "u2", sources: ["f2"] }), note("rewritten", { user: "u1", sources: ["f1"] })],
    ]);
    await documents.write([note("rewritten")]);
    await feedback.erase("u1");
    expect(await documents.write([note("late", { sources: ["f2", "f1"] })])).toBe(true);
    expect(await ids()).toEqual(["rewritten", "other"]);
    await feedback.remove({});
    expect(await ids()).toEqual(["rewritten"]);
    expect(await verify()).toMatchObject({ rows: { document_sources: 0 }, faults: [] });
  });

  test("of writers at once, one creates a document, and no change is lost", async () => {
    const { documents, location } = await start();
    const stores = [documents, (await testStore(location)).documents];
    const race = (make: (at: number) => DocumentChange[]) =>
      Promise.all(times(8, (at) => stores[at % 2]?.write(make(at))));
    const padding = (at: number) => times(at % 3 === 0 ? 40 : 0, (row) => note(`${at} ${row}`));
    for (const expected of [null, 1, 2]) {
      expect((await race((at) => [note("a", { expected }), ...padding(at)])).filter(Boolean)).toHaveLength(1);
    }
    await race((at) => (at < 4 ? [note("a"), note("b")] : [note("b"), note("a")]));
    expect(await documents.list({ kind: "note", ids: ["a", "b"], limit: 2 })).toMatchObject([
      { revision: 8 },
      { revision: 11 },
    ]);
  });
});

test("documents in memory answer as those in SQLite do", async () => {
  const [id, group, at] = [fc.constantFrom("a", "b", "c"), fc.constantFrom(undefined, "g", "h"), fc.nat(3)];
  const change = fc.record({
    id,
    group,
    at,
    body: fc.constantFrom(undefined, null, 1),
    expected: fc.constantFrom(undefined, null, 1, 2),
  });
  const step = fc.record({
    changes: fc.array(change, { maxLength: 3 }),
    group,
    until: at,
    after: fc.option(fc.record({ id, at }), { nil: undefined }),
  });
  const { documents } = await testStore(":memory:");
  let kinds = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 8 }), async (steps) => {
    const kind = `kind-${kinds++}`;
    async function answersOf(store: DocumentStore) {
      const answers: unknown[] = [];
      for (const { changes, group, until, after } of steps) {
        answers.push(await store.write(changes.map((each) => ({ ...each, kind }))), await store.get(kind, "a"));
        answers.push(await store.list({ kind, group, after, limit: 2 }), await store.remove({ kind, group, until }));
      }
      return answers;
    }
    expect(await answersOf(memoryDocuments())).toEqual(await answersOf(documents));
  });
  await fc.assert(property);
});
