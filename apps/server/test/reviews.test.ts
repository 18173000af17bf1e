import { expect, test } from "vitest";
import { serve } from "./serve.js";

async function withComplaints(count: number, userOf: (at: number) => string | undefined = () => undefined) {
  const served = await serve();
  const { id: version } = await served.whetstone.commit("p", "Route {text}");
  const at = Date.now() - 1000;
  const executions = Array.from({ length: count }, (_, n) => {
    return { id: `e${n}`, at, name: "p", version, user: userOf(n), input: { text: `Ticket ${n}` }, output: "sales" };
  });
  const feedback = executions.map(({ id }) => ({ id: `f-${id}`, at, executionId: id, type: "USER_NEGATIVE" }) as const);
  await served.whetstone.forServer.addRecords({ executions, feedback });
  const review = (feedbackId: string, verdict: string, correction?: string) =>
    served.call("POST /v1/reviews", { target: { feedbackId }, verdict, correction });
  const queue = async (query = "") => (await served.call(`GET /v1/reviews/queue${query}`)).body;
  const dataset = async () => (await served.call("GET /v1/feedback/dataset?name=p")).body;
  return { ...served, version, review, queue, dataset };
}

test("reviews of anonymous answers all count for a run, and feedback that copies their form does not", async () => {
  const { call, review, dataset, version } = await withComplaints(40);
  for (let n = 0; n < 20; n++) await review(`f-e${n}`, "correct", "billing");
  expect(await dataset()).toMatchObject({ total: 20, usable: 20 });
  for (let n = 20; n < 40; n++) {
    const alike = { executionId: `e${n}`, name: "p", version, metadata: { reviewer: "admin" } };
    await call("POST /v1/feedback", { ...alike, type: "USER_NEGATIVE", correction: "billing" });
  }
  expect(await dataset()).toMatchObject({ total: 40, usable: 22 });
});

test("self-improvement runs on one reviewer's corrections", async () => {
  const { whetstone } = await withComplaints(100);
  for (const { target } of (await whetstone.reviews.queue({})).items) {
    await whetstone.reviews.add({ target, verdict: "correct", correction: "billing", reviewer: "one" });
  }
  await whetstone.configure({ improvement: { callsPerRun: 300, optimizer: "few-shot", shareFeedback: ["colour"] } });
  expect(await whetstone.improvements.start("p")).toMatchObject({ rows: { used: 100 } });
  await whetstone.startWorker({ manual: true }).tick();
  expect((await whetstone.runs.list()).items).toMatchObject([{ kind: "improve", state: "done" }]);
});

test("a review leaves the user's rating and the trend as they were, and is erased with the user", async () => {
  const { call, whetstone, review, dataset } = await withComplaints(2, (n) => `u${n}`);
  await review("f-e0", "approve");
  await review("f-e1", "correct", "billing");
  expect((await call("GET /v1/prompts/p/standing")).body.health).toMatchObject({ satisfaction: 0, rated: 2 });
  const trend = async () =>
    (await call(`GET /v1/feedback/trend?name=p&since=${Date.now() - 180_000}&stepMs=120000&steps=2`)).body.items;
  expect(await trend()).toMatchObject([{ reviews: 0 }, { byType: { USER_NEGATIVE: 2, USER_POSITIVE: 0 }, reviews: 2 }]);
  await whetstone.records.erase("u1");
  expect(await trend()).toMatchObject([{}, { byType: { USER_NEGATIVE: 1 }, reviews: 1 }]);
  expect((await dataset()).rows).toMatchObject([{ text: "Ticket 0", expected: "sales" }]);
});

test("the queue reads past what was handled, and takes back an answer with a new complaint", async () => {
  const { whetstone, review, queue, call } = await withComplaints(102);
  for (const { target } of (await queue()).items) await whetstone.reviews.add({ target, verdict: "dismiss" });
  expect((await queue()).items).toHaveLength(2);
  await whetstone.feedback("e50", { type: "AMBIGUOUS_OUTPUT", at: Date.now() + 60_000 });
  expect((await queue()).items).toMatchObject([{ subject: "e50", type: "AMBIGUOUS_OUTPUT" }]);
  expect([(await review("f-e0", "correct")).status, (await review("gone", "dismiss")).status]).toEqual([400, 404]);

  await whetstone.recordExecution("p", { id: "quiet", input: { text: "Hi" }, output: "sales" });
  expect((await queue("?unrated=true")).items).toMatchObject([{ subject: "quiet" }]);
  await call("POST /v1/reviews", { target: { executionId: "quiet" }, verdict: "dismiss" });
  expect(await queue("?unrated=true")).toEqual({ items: [] });
});

test("a second review of feedback with no execution replaces the first", async () => {
  const { whetstone, review, queue, dataset } = await withComplaints(0);
  const given = { type: "USER_NEGATIVE", input: { text: "Hi" }, output: "sales", user: "u" } as const;
  const { id } = await whetstone.feedback({ prompt: "p" }, given);
  await review(id, "approve");
  await review(id, "correct", "billing");
  expect((await dataset()).rows).toMatchObject([{ text: "Hi", expected: "billing" }]);
  expect((await queue()).items).toEqual([]);
  expect(await whetstone.records.erase("u")).toMatchObject({ feedback: 3 });
});

test("a trial shows an answer that does not fit, and leaves no record", async () => {
  const { whetstone, call } = await serve();
  await whetstone.commit("p", {
    messages: [{ slot: "history" }, { role: "user", content: "Say {x}" }],
    outputSchema: { type: "object" },
  });
  expect((await call("GET /v1/prompts/p/versions/1/variables")).body.items).toEqual([
    { name: "history", optional: false, json: true },
    { name: "x", optional: false, json: false },
  ]);
  const { body } = await call("POST /v1/prompts/p/versions/1/try", { variables: { x: "hi", history: [] } });
  expect(body).toMatchObject({ text: "Say hi", refusal: "The answer is not JSON." });
  await whetstone.flush();
  expect([(await whetstone.records.executions()).items, (await whetstone.records.list()).items]).toEqual([[], []]);
});

test("a standing says where a rollback would go, and gives health only to an admin", async () => {
  const { whetstone, call, newKey } = await withComplaints(30);
  await whetstone.commit("p", "Second {text}");
  for (const ref of ["p@2", "p@1"]) await whetstone.promote(ref);
  const standing = { served: 1, labels: [{ label: "production", version: 1, previous: 2 }] };
  expect((await call("GET /v1/prompts/p/standing")).body).toMatchObject({ ...standing, health: { state: "failing" } });
  expect((await call("POST /v1/prompts/p/labels/production/rollback", { expected: 2 })).status).toBe(409);
  expect((await call("GET /v1/prompts/p/standing", undefined, { key: await newKey("read") })).body).toEqual(standing);
});
