import { createRenderer, definePrompt, type FeedbackStore, hashOf, render } from "@x/core";
import {
  allRecords,
  type CollectorOptions,
  createCollector,
  type FeedbackInput,
  feedbackTypes,
  holdExamples,
  memoryFeedbackStore,
  resolveExamples,
} from "@x/feedback";
import { describe, expect, test } from "vitest";
import { onEachDatabase } from "./store-locations.js";

/** Every feedback store belongs here. Most of the contract is checked through the collector, which is how it is used. */
const stores: Record<string, () => Promise<FeedbackStore>> = {
  memory: async () => memoryFeedbackStore(),
  ...onEachDatabase("feedback"),
};

const v1 = { name: "p", version: "v1" };
const v2 = { name: "p", version: "v2" };
const bad = { ...v1, type: "USER_NEGATIVE" } as const;
const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const idsOf = ({ items }: { items: { id: string }[] }) => items.map(({ id }) => id);

async function dump(store: FeedbackStore) {
  const batches = [];
  for await (const batch of allRecords(store)) batches.push(batch);
  return batches;
}

describe.each(Object.entries(stores))("%s", (_, open) => {
  async function start(options: CollectorOptions = {}) {
    const store = await open();
    let now = 1000;
    return { store, records: createCollector({ store, clock: () => now++, ...options }) };
  }

  /** A prompt that shows an example of u1's, one of its own and one of u2's. */
  async function withHeld() {
    const { store, records } = await start();
    await records.addExecution({ ...v1, id: "e1", user: "u1" });
    const sources = [
      await records.addFeedback({ id: "f1", executionId: "e1", type: "USER_NEGATIVE", user: "reviewer" }),
      undefined,
      await records.addFeedback({ ...bad, id: "f2", user: "u2" }),
    ];
    const pool = times(3, (at) => ({ input: { x: `text ${at}` }, output: String(at) }));
    const proven = definePrompt({ template: "{{x}}", examples: pool });
    const stored = await holdExamples(store, proven, ({ output }) => sources[Number(output)]);
    const shown = async () => (await resolveExamples(store, stored)).prompt.examples?.pool.map(({ output }) => output);
    return { store, records, proven, stored, shown };
  }

  describe("recording", () => {
    test("any text reads back as it was given, under core's hash", async () => {
      const { records } = await start();
      const input = JSON.parse('{"z": "\\u0000 \\ud800 \'); --", "__proto__": [1, {"a": null}]}');
      const given = { ...bad, severity: 0.1 + 0.2, input, correction: "=1+1", user: "ü" };
      const record = await records.addFeedback(given);
      expect(record).toMatchObject(given);
      expect(record.checksum).toBe(hashOf({ ...record, checksum: undefined }));
      const { items } = await records.list();
      expect(items).toEqual([record]);
      expect(JSON.stringify(items[0]?.input)).toBe(JSON.stringify(input));
    });

    test("a batch sent again adds nothing, and the first record of an id stands", async () => {
      const { records } = await start();
      const batch = {
        executions: times(1200, (at) => ({ ...v1, id: `e${at}` })),
        feedback: times(2, () => ({ ...bad, id: "f", comment: "first" })),
      };
      expect(await records.addBatch(batch)).toEqual({ executions: 1200, feedback: 1 });
      expect(await records.addBatch(batch)).toEqual({ executions: 0, feedback: 0 });
      expect(await records.addFeedback({ ...bad, id: "f", comment: "second" })).toMatchObject({ comment: "first" });
    });

    test("feedback joins its execution's version, whichever comes first", async () => {
      const { records } = await start();
      const early = await records.addFeedback({ id: "early", executionId: "e", type: "TIMEOUT" });
      expect((await records.stats(v2)).total).toBe(0);
      const execution = await records.addExecution({ ...v2, id: "e" });
      await records.addFeedback({ id: "late", executionId: "e", type: "TIMEOUT" });
      expect(idsOf(await records.list(v2))).toEqual(["late", "early"]);
      expect(await records.find(["early", "unknown"])).toEqual([{ ...early, execution }]);
      expect(idsOf(await records.list(v1))).toEqual([]);
    });

    test.each<[object, string]>([
      [{ ...bad, type: "MEH" }, "USER_POSITIVE"],
      [{ ...bad, severity: 2 }, "severity"],
      [{ ...bad, corection: "x" }, "corection"],
      [{ ...bad, correction: " " }, "blank"],
      [{ ...bad, user: "a\0" }, "control characters"],
      [{ type: "TIMEOUT", name: "p" }, "executionId"],
      [{ ...bad, comment: "x".repeat(2 ** 22) }, "at most 4"],
    ])("a bad record is refused with its row, and its batch is not stored: %#", async (given, words) => {
      const { records } = await start();
      const adding = records.addBatch({ feedback: [bad, given as FeedbackInput] });
      await expect(adding).rejects.toMatchObject({ place: { row: 2 }, message: expect.stringContaining(words) });
      expect((await records.stats()).total).toBe(0);
    });

    test("the redaction hook sees every text, and nothing is stored if it fails", async () => {
      const { store, records } = await start({
        redact(text, { field }) {
          if (text === "fail") throw new Error("fail");
          return text.replace("secret", field);
        },
      });
      const shared = { ...v1, input: { a: [{ b: "secret" }] }, output: "secret", metadata: { m: "secret" } };
      await records.addExecution({ ...shared, error: "secret" });
      await records.addBatch({ feedback: [{ ...bad, ...shared, correction: "secret", comment: "secret" }] });
      await expect(records.addFeedback({ ...bad, comment: "fail" })).rejects.toMatchObject({
        code: "REDACTION_FAILED",
      });
      expect(JSON.stringify(await dump(store))).not.toContain("secret");
      expect((await records.list()).items).toMatchObject([{ input: { a: [{ b: "input.a.0.b" }] } }]);
    });
  });

  describe("reading", () => {
    test("pages of a type and range give each record once, through ties and new arrivals", async () => {
      const { records } = await start();
      const feedback = times(300, (at) => ({ ...v1, id: `f${1000 + at}`, at: at >> 5, type: feedbackTypes[at % 10] }));
      await records.addBatch({ feedback: feedback as FeedbackInput[] });
      const seen: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await records.list({ type: "TIMEOUT", since: 1, until: 9, limit: 2, cursor });
        await records.addFeedback({ ...v1, type: "TIMEOUT", at: 8, id: `new${seen.length}` });
        seen.push(...idsOf(page));
        cursor = page.next;
      } while (cursor);
      const wanted = feedback.filter(({ type, at }) => type === "TIMEOUT" && at >= 1 && at < 9);
      expect(seen).toEqual(wanted.map(({ id }) => id).reverse());
      await expect(records.list({ cursor: "nonsense" })).rejects.toMatchObject({ place: { field: "cursor" } });
    });

    test("statistics and outliers", async () => {
      const { records } = await start();
      expect(await records.stats()).toMatchObject({ total: 0, positiveRatio: null, meanSeverity: null });
      await records.addBatch({ feedback: times(15, () => ({ ...v1, type: "USER_POSITIVE", severity: 0.1 })) });
      expect(await records.outliers({ z: 1e-9 })).toEqual({ total: 0, outliers: [] });
      await records.addFeedback({ ...v2, id: "far", type: "HALLUCINATION_DETECTED", severity: 0.9 });
      expect(await records.stats({ name: "p" })).toMatchObject({
        ...{ total: 16, positiveRatio: 15 / 16, negativeRatio: 1 / 16 },
        ...{ meanSeverity: expect.closeTo(0.15), severityDeviation: expect.closeTo(0.2) },
        byType: { HALLUCINATION_DETECTED: 1, TIMEOUT: 0 },
      });
      expect(await records.outliers()).toMatchObject({ total: 1, outliers: [{ id: "far", z: expect.closeTo(3.75) }] });
    });

    test("patterns leave out particulars, and fall back on the error or the correction", async () => {
      const { records } = await start();
      await records.addBatch({
        executions: times(3, (at) => ({ ...v1, id: `e${at}`, error: `No answer in ${at}.5 s` })),
        feedback: [
          ...times(5, (at) => ({ ...bad, comment: `Table '${"x".repeat(at)}' doesn't exist.` })),
          ...times(4, () => ({ ...bad, output: "Sales", correction: "billing" })),
          ...times(3, (at) => ({ executionId: `e${at}`, type: "TIMEOUT" as const })),
          ...times(2, () => ({ ...bad, comment: "rare" })),
          ...times(9, () => ({ ...v1, type: "USER_POSITIVE" as const, comment: "good" })),
        ],
      });
      const { failures, patterns } = await records.patterns();
      expect(failures).toBe(14);
      expect(patterns.map(({ count, pattern }) => `${count} ${pattern}`)).toEqual([
        `5 table "…" doesn't exist`,
        "4 sales → billing",
        "3 no answer in # s",
      ]);
    });

    test("performance covers the latest executions, each counted once", async () => {
      const { records } = await start();
      await records.addBatch({
        executions: [
          ...times(50, () => ({ ...v1, error: "old", latencyMs: 9999, cost: 9 })),
          ...times(100, (at) => ({ ...v1, id: `e${at}`, latencyMs: 100 - at, cost: at < 2 ? 0.25 : undefined })),
          { ...v2, success: false },
        ],
        feedback: [
          ...times(5, () => ({ executionId: "e0", type: "USER_NEGATIVE" as const })),
          { executionId: "e1", type: "USER_POSITIVE" },
          { executionId: "e1", type: "USER_POSITIVE", score: 0.5 },
          { executionId: "e2", type: "PARSE_ERROR" },
        ],
      });
      expect(await records.performance({ window: 100 })).toMatchObject([
        {
          ...{ ...v1, executions: 100, success: { rate: 0.98 }, satisfaction: { mean: 0.25, rated: 2 } },
          ...{ cost: { total: 0.5, priced: 2 }, latencyMs: { mean: 50.5, p50: 50, p95: 95, p99: 99 } },
        },
        { ...v2, success: { rate: 0 }, satisfaction: null, cost: null, latencyMs: null },
      ]);
      expect(await records.performance({ until: 1050 })).toMatchObject([{ executions: 50, success: { rate: 0 } }]);
    });

    test("an underperformer needs enough executions and its whole interval below the bar", async () => {
      const { records } = await start();
      const runs = (version: string, good: number, all: number) =>
        times(all, (at) => ({ name: "p", version, id: version + at, success: at < good }));
      await records.addBatch({
        executions: [...runs("unlucky", 0, 3), ...runs("close", 30, 40), ...runs("poor", 300, 400)],
        feedback: times(30, (at) => ({ executionId: `close${at}`, type: "USER_POSITIVE", score: 0.2 })),
      });
      expect(await records.underperformers()).toMatchObject([{ version: "poor" }]);
      const unloved = await records.underperformers({ minSuccess: 0, minSatisfaction: 0.5 });
      expect(unloved).toMatchObject([{ version: "close" }]);
    });

    test("the dataset has each execution's latest answer, and counts what makes no row", async () => {
      const { records } = await start();
      const said = (executionId: string, type: FeedbackInput["type"], correction?: string) =>
        ({ id: `${executionId} ${correction ?? type}`, executionId, type, correction }) as const;
      await records.addBatch({
        executions: ["a", "b", "c"].map((id) => ({ ...v1, id, input: { x: id, unused: 1 }, output: "given" })),
        feedback: [
          ...[said("a", "USER_NEGATIVE", "old"), said("a", "USER_NEGATIVE", "new"), said("a", "TIMEOUT")],
          ...[said("b", "USER_POSITIVE"), said("c", "USER_POSITIVE"), said("c", "USER_NEGATIVE")],
          { ...bad, correction: "of no input" },
        ],
      });
      expect(await records.dataset({ name: "p", variables: ["x"] })).toEqual({
        rows: [
          { x: "b", expected: "given", whetstone_feedback: "b USER_POSITIVE" },
          { x: "a", expected: "new", whetstone_feedback: "a new" },
        ],
        incomplete: 1,
      });
      await expect(records.dataset({ expected: "x" })).rejects.toThrow("Two columns");
    });

    test("a record that changed is refused on reading, and named by verify", async () => {
      const { store, records } = await start();
      const record = await records.addFeedback(bad);
      await store.add({ feedback: [{ ...record, id: "forged", severity: 1 }] });
      await expect(records.list()).rejects.toMatchObject({ code: "CHECKSUM_MISMATCH" });
      expect(await records.verify()).toMatchObject({ checked: { feedback: 2 }, damaged: [{ id: "forged" }] });
    });

    test("streaming every record into another store makes a copy", async () => {
      const { store, records } = await withHeld();
      await records.addBatch({ feedback: times(600, () => ({ ...bad, at: 5 })) });
      const copy = await open();
      for await (const batch of allRecords(store)) await copy.add(batch);
      expect(await dump(copy)).toEqual(await dump(store));
      expect((await createCollector({ store: copy }).stats(v1)).total).toBe(602);
    });
  });

  describe("deleting", () => {
    test("held examples resolve to the very prompt, which cannot be rendered without them", async () => {
      const { store, proven, stored } = await withHeld();
      expect(JSON.stringify(stored)).not.toMatch(/text [02]/);
      expect((await resolveExamples(store, stored)).prompt).toEqual(proven);
      expect(() => render(stored, { x: "y" })).toThrow("by reference");
      await expect(createRenderer(stored)).rejects.toThrow("by reference");
    });

    test("an example cannot be held once its feedback is gone", async () => {
      const { store, records, proven } = await withHeld();
      const source = await records.addFeedback({ ...bad, user: "u3" });
      await records.erase("u3");
      await expect(holdExamples(store, proven, () => source)).rejects.toMatchObject({ code: "CONFLICT" });
      expect((await records.verify()).checked.examples).toBe(2);
    });

    test("pruning keeps examples unless told, and the executions of feedback that stays", async () => {
      const { records, shown } = await withHeld();
      await records.addBatch({
        executions: ["judged", "idle"].map((id) => ({ ...v1, id, at: 1 })),
        feedback: [
          { ...bad, at: 1 },
          { executionId: "judged", type: "TIMEOUT", at: 5000 },
        ],
      });
      expect(await records.prune({ until: 5000 })).toMatchObject({ feedback: 1, executions: 1, examples: 0, kept: 2 });
      expect(idsOf(await records.executions())).toEqual(["e1", "judged"]);
      expect(await shown()).toEqual(["0", "1", "2"]);
      expect(await records.clear({ name: "other", examples: true })).toMatchObject({ feedback: 0, executions: 0 });
      expect(await records.clear({ name: "p", examples: true })).toMatchObject({ feedback: 3, examples: 2, kept: 0 });
      expect(await shown()).toEqual(["1"]);
    });

    test("a missing or misspelt filter deletes nothing", async () => {
      const { records } = await withHeld();
      const calls = [
        records.prune({} as never),
        records.clear({ nmae: "p" } as never),
        records.erase(undefined as never),
      ];
      for (const call of await Promise.allSettled(calls))
        expect(call).toMatchObject({ reason: { code: "INVALID_ARGUMENT" } });
      expect((await records.stats()).total).toBe(2);
    });

    test("erasing takes a user's executions, others' feedback on them, examples and answers", async () => {
      const { store, records, shown } = await withHeld();
      const [theirs, others] = [await store.answersFor(["f1", "f2"]), await store.answersFor(["f2"])];
      await theirs.set("written", { text: "a" });
      await others.set("read", { text: "b" });
      await others.set("apart", { text: "c" });
      expect(await theirs.get("read")).toEqual({ text: "b" });

      expect(await records.erase("u1")).toEqual({ executions: 1, feedback: 1, examples: 1, answers: 2 });
      expect(await shown()).toEqual(["1", "2"]);
      await theirs.set("run goes on", { text: "d" });
      await (await store.answersFor(["f1"])).set("run starts later", { text: "e" });
      const left = ["written", "read", "run goes on", "run starts later", "apart"].map((key) => others.get(key));
      expect(await Promise.all(left)).toEqual([undefined, undefined, undefined, undefined, { text: "c" }]);
      expect(await records.erase("u2")).toEqual({ executions: 0, feedback: 1, examples: 1, answers: 1 });
    });
  });
});
