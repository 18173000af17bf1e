import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { WhetstoneError } from "@x/core";
import protobuf from "protobufjs";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../../../packages/store/src/index.js";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { hasPostgres, startPostgres } from "../../../../tooling/testing/postgres.js";
import { exported, generation, setUp, span, spanId, start, traceId } from "./setup.js";

async function withPrompt(options = {}) {
  const app = await setUp(options);
  const ids = [(await app.create("p", "Route: {{text}}")).id, (await app.create("p", "Sort: {{text}}")).id];
  return { ...app, ids };
}
const root = (trace = 1) => span(9, { "user.id": "ann" }, trace);
const day = 86_400_000;

test("a generation, its user and a score on its trace meet in every order", async () => {
  const { send, score, feedback, ids, notKept } = await withPrompt();
  const attributes = {
    "prompt.version": 2,
    input: "Sort: my card",
    output: '{"role":"assistant","content":"billing"}',
    "model.name": "m",
    usage_details: '{"input":3,"output":4}',
    cost_details: '{"input":0.25,"output":0.5}',
  };
  for (const [trace, order] of ["012", "021", "102", "120", "201", "210"].entries()) {
    const steps = [
      () => send(generation(2, attributes, trace)),
      () => send(root(trace)),
      () => score({ traceId: traceId(trace) }),
    ];
    for (const step of order) expect((await steps[step]()).status).toBe(200);
  }
  const execution = { user: "ann", input: { text: "my card" }, output: "billing", model: "m", success: true };
  const measures = { inputTokens: 3, outputTokens: 4, cost: 0.75, latencyMs: 2000 };
  expect(await feedback()).toMatchObject(
    Array(6).fill({ type: "USER_POSITIVE", name: "p", version: ids[1], execution: { ...execution, ...measures } }),
  );
  expect(await notKept()).toMatchObject({ otherSpans: 6, unmatchedScores: 0 });
});

test("variables are read back only where that is certain", async () => {
  const { create, send, executions } = await setUp();
  const system = { role: "system", content: "In {{a}}, {{b}}." };
  await create("p", [system, { type: "placeholder", name: "history" }, { role: "user", content: "{{a}}?" }]);
  const history = [{ role: "user", content: "Hi" }];
  const chat = (first: string, last: string) => [
    { ...system, content: first },
    ...history,
    { role: "user", content: last },
  ];
  for (const [n, [input, expected]] of [
    [{ messages: chat("In x, y.", "x?") }, { a: "x", b: "y", history }],
    [
      { a: 1, b: 2, history },
      { a: 1, b: 2, history },
    ],
    [chat("In x, y, z.", "x?")],
    [chat("In x, y.", "other?")],
    [chat("Changed x, y.", "x?")],
  ].entries()) {
    await send(generation(9, { input: JSON.stringify(input) }, n));
    const stored = (await executions()).find(({ id }) => id.includes(traceId(n)));
    expect(stored.input).toEqual(expected ?? { "langfuse:input": input });
  }
});

test("of several generations, a trace's rating goes to the last and its correction to none", async () => {
  const { send, score, feedback, ids, notKept, whetstone } = await withPrompt();
  await send(generation(1, { input: "Route: a", "user.id": "ann" }));
  await score({ observationId: spanId(9) });
  await score({ dataType: "CORRECTION", value: "unsure" });
  await score({ dataType: "CORRECTION", value: "billing", observationId: spanId(1) });
  await send(generation(2, { "prompt.version": 2 }), root());
  expect((await feedback()).map(({ version, correction }) => [version, correction]).sort()).toEqual(
    [
      [ids[0], "billing"],
      [ids[1], undefined],
    ].sort(),
  );
  expect((await notKept()).ambiguousCorrections).toBe(1);
  expect((await whetstone.exportFeedback("p")).rows).toMatchObject([{ text: "a", expected: "billing" }]);
});

test("a score is read by its rule, and refused where its meaning is unknown", async () => {
  const { send, call, feedback, whetstone, notKept } = await withPrompt();
  await send(generation(9));
  const scores = { stars: { worst: 1, best: 5 }, toxic: { worst: 1, best: 0 }, tone: { categories: { rude: 0.25 } } };
  await whetstone.configure({ langfuse: { scores: { ...scores, length: "ignore" } } });
  const kept = [
    ["stars", 1],
    ["stars", 4],
    ["toxic", true],
    ["tone", "rude"],
    ["share", 0.9],
    ["length", 70],
  ];
  const refused = [
    ["rating", 1],
    ["rating", 0],
    ["rating", 4.5],
    ["stars", 6],
    ["tone", "constructor"],
    ["tone", null],
  ];
  const batch = [...kept, ...refused].map(([name, value]) => ({ traceId: traceId(), name, value }));
  const { status, body } = await call("POST scores", [...batch, { sessionId: "s", name: "share", value: 0.5 }]);
  expect([status, body.accepted, body.rejected]).toEqual([207, 6, 7]);
  expect(body.errors[0].message).toMatch(/^Score 7: .*"rating".*scale of 1 is unknown.*langfuse.scores/);
  expect(
    (await feedback()).map(({ metadata, score, type }) => `${metadata.langfuse.name} ${score} ${type}`).sort(),
  ).toEqual([
    "share 0.9 USER_POSITIVE",
    "stars 0 USER_NEGATIVE",
    "stars 0.75 USER_POSITIVE",
    "tone 0.25 USER_NEGATIVE",
    "toxic 0 USER_NEGATIVE",
  ]);
  expect(await notKept()).toMatchObject({ refusedScores: 7, ignoredScores: 1 });
});

test("a duplicate counts once, and an update becomes the latest feedback", async () => {
  const { send, call, score, feedback } = await withPrompt();
  await send(generation(9));
  const timestamp = new Date(start).toISOString();
  const body = (value: number) => ({ id: "s", traceId: traceId(), name: "n", value });
  const batch = [0.1, 0.2].map((value) => ({ id: `e${value}`, type: "score-create", timestamp, body: body(value) }));
  await call("POST ingestion", { batch });
  const again = await call("POST ingestion", { batch: [...batch, { id: "t", type: "trace-create", timestamp }] });
  expect(again).toMatchObject({
    status: 207,
    body: { successes: [{ id: "e0.1" }, { id: "e0.2" }], errors: [{ id: "t", status: 400 }] },
  });
  for (const value of [0.2, 0.3, 0.3, 0.2]) await score({ ...body(value), dataType: "NUMERIC", timestamp });
  expect((await feedback()).map((each) => each.score)).toEqual([0.2, 0.3, 0.2, 0.1]);
});

test("waiting is bounded in time", async () => {
  const store = await openStore(":memory:");
  onTestFinished(() => store.close());
  const { send, score, state, whetstone, executions, feedback, notKept } = await withPrompt({ db: store });
  async function after(ms: number) {
    state.now += ms;
    await whetstone.forServer.langfuse.settle();
  }
  await send(generation(1, { level: "ERROR", status_message: "Overloaded" }));
  await score({});
  await score({ traceId: traceId(2) });
  await after(599_999);
  expect(await executions()).toEqual([]);
  await after(1);
  expect(await feedback()).toMatchObject([{ execution: { success: false, error: "Overloaded" } }]);
  await after(day);
  expect((await notKept()).unmatchedScores).toBe(1);
  await score({});
  await after(29 * day);
  expect(await store.documents.list({ kind: "langfuse-trace", limit: 9 })).toEqual([]);
  await score({ observationId: spanId(1) });
  expect(await feedback()).toHaveLength(3);
});

test("what waits is redacted once, and erased with its user", async () => {
  const folder = tempFolder();
  const redact = (text: string) => text.replace(/secret|hidden/, (word) => (word === "secret" ? "hidden" : "twice"));
  const { send, score, whetstone, executions } = await withPrompt({ db: join(folder, "store.db"), redact });
  const onDisk = () =>
    readdirSync(folder)
      .map((file) => readFileSync(join(folder, file), "latin1"))
      .join();
  await send(generation(1, { output: "a secret" }));
  await score({ observationId: spanId(5), comment: "my secret remark" });
  expect(onDisk()).toContain("my hidden remark");
  expect(onDisk()).not.toContain("secret");
  await send(root());
  expect(await executions()).toMatchObject([{ output: "a hidden" }]);
  await whetstone.records.erase("ann");
  expect(onDisk()).not.toContain("hidden");
});

test("a generation that could not be stored after its wait is refused at once", async () => {
  const { send, executions } = await withPrompt();
  const { body } = await send(generation(1, { output: "x".repeat(4 * 2 ** 20 - 300) }), generation(2));
  expect(body.partialSuccess).toMatchObject({ rejectedSpans: 1, errorMessage: expect.stringContaining("under 4 MiB") });
  await send(span(9, { "user.id": "a\nb" }));
  expect((await executions()).map(({ user }) => user)).toEqual([undefined]);
});

test("nothing is acknowledged that is not stored, and sending it again mends that", async () => {
  const store = await openStore(":memory:");
  onTestFinished(() => store.close());
  let failing = false;
  const write = (changes) =>
    failing ? Promise.reject(new WhetstoneError("STORE_FAILED", "Full.")) : store.documents.write(changes);
  const { send, score, feedback } = await withPrompt({ db: { ...store, documents: { ...store.documents, write } } });
  await score({});
  failing = true;
  expect([(await send(generation(9))).status, (await score({ traceId: traceId(2) })).status]).toEqual([503, 503]);
  failing = false;
  await send(generation(9));
  expect(await feedback()).toHaveLength(1);
});

test.skipIf(!hasPostgres)("two servers on PostgreSQL join halves that come at once", async () => {
  const postgres = await startPostgres({ fsync: false });
  onTestFinished(() => postgres.stop());
  const db = await postgres.newDatabase();
  const [one, two] = [await withPrompt({ db }), await setUp({ db })];
  const made = await Promise.all([one, two, one, two].map((each) => each.create("q", "Same")));
  expect(made.map(({ version }) => version).sort()).toEqual([1, 2, 3, 4]);
  for (const newest of [6, 8, 10, 12]) {
    await Promise.all([one.create("q", `One ${newest}`), two.create("q", `Two ${newest}`)]);
    expect((await one.get("q?label=latest")).version).toBe(newest);
  }
  for (let n = 0; n < 15; n++) {
    await Promise.all([one.send(generation(1, {}, n)), two.score({ traceId: traceId(n) }), two.send(root(n))]);
  }
  expect(await one.feedback()).toMatchObject(Array(15).fill({ execution: { user: "ann" } }));
});

test("protobuf is read, gzipped too, and answered in kind", async () => {
  const { root: types } = protobuf.parse(`syntax = "proto3";
    message Request { repeated Resource resource_spans = 1; }
    message Resource { repeated Scope scope_spans = 2; }
    message Scope { repeated Span spans = 2; }
    message Span { bytes trace_id = 1; bytes span_id = 2; string name = 5; fixed64 start_time_unix_nano = 7;
      fixed64 end_time_unix_nano = 8; repeated Pair attributes = 9; Status status = 15; fixed32 flags = 16; }
    message Pair { string key = 1; Value value = 2; }
    message Value { string string_value = 1; int64 int_value = 3; }
    message Status { string message = 2; int32 code = 3; }
    message Response { Partial partial_success = 1; }
    message Partial { int64 rejected_spans = 1; string error_message = 2; }`);
  const { server, executions, notKept } = await withPrompt();
  const spans = [generation(1, { "gen_ai.usage.input_tokens": 7 }), generation(2, { "prompt.version": 3 })].map(
    (each) => ({
      ...each,
      traceId: Buffer.from(each.traceId, "hex"),
      spanId: Buffer.from(each.spanId, "hex"),
      name: "unread",
      flags: 1,
      status: { code: 2, message: "Zeitüberschreitung" },
    }),
  );
  const request = types.lookupType("Request");
  const bytes = request.encode(request.fromObject(exported(...spans))).finish();
  const headers = { "content-type": "application/x-protobuf", "content-encoding": "gzip" };
  const post = (body: Uint8Array) =>
    fetch(`${server.url}/api/public/otel/v1/traces`, { method: "POST", headers, body: gzipSync(body) });
  const reply = types.lookupType("Response").decode(new Uint8Array(await (await post(bytes)).arrayBuffer()));
  expect(reply.toJSON()).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: `Span ${spanId(2)}: "p" has no version 3.` },
  });
  expect(await executions()).toMatchObject([{ inputTokens: 7, latencyMs: 1000, error: "Zeitüberschreitung" }]);
  expect((await notKept()).refusedGenerations).toBe(1);
  expect((await post(bytes.subarray(0, -3))).status).toBe(400);
  expect((await post(Buffer.alloc(500_000, Buffer.from([0x0a, 0])))).status).toBe(413);
});

test("a full batch of long spans is taken, and a malformed span costs only itself", async () => {
  const { send, whetstone } = await withPrompt();
  const spans = Array.from({ length: 512 }, (_, n) =>
    generation(1, { output: "x".repeat(17_000), "user.id": "u" }, n + 0x1000),
  );
  const { status, body } = await send({ ...generation(2), spanId: "nonsense" }, ...spans);
  expect([status, body.partialSuccess]).toEqual([
    200,
    { rejectedSpans: 1, errorMessage: "Span 1 of the request: spanId: It must be 16 hex digits." },
  ]);
  expect((await whetstone.records.executions({ limit: 1000 })).items).toHaveLength(512);
});

test("cached and reasoning tokens are part of a generation's tokens", async () => {
  const { send, executions } = await withPrompt();
  const usage = { input: 10, input_cached_tokens: 90, output: 5, output_reasoning_tokens: 20, total: 125 };
  await send(generation(1, { usage_details: JSON.stringify(usage), "user.id": "u" }));
  expect(await executions()).toMatchObject([{ inputTokens: 100, outputTokens: 25 }]);
});
