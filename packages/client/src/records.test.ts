import { expect, onTestFinished, test, vi } from "vitest";
import { failure, scripted } from "../test/scripted-server.js";

const resolved = { name: "p", version: "id-1", user: "u", rollout: "r1" };

function fakeTime() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  return { clock: () => Date.now(), flushSeconds: 1 };
}

test("records go in batches, in the background, as they were when they were made", async () => {
  const { server, client } = scripted(fakeTime());
  const input = { text: "before" };
  const id = client.record(resolved, { input, usage: { inputTokens: 3, outputTokens: 4 }, error: new Error("Bad") });
  input.text = "after";
  client.feedback(id, { type: "USER_NEGATIVE" });
  const at = Date.now();
  await vi.advanceTimersByTimeAsync(999);
  expect(server.requests).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(server.requests.map(({ body }) => body)).toMatchObject([
    {
      executions: [{ ...resolved, id, at, input: { text: "before" }, inputTokens: 3, error: "Bad" }],
      feedback: [{ executionId: id, type: "USER_NEGATIVE" }],
    },
  ]);
  for (let count = 0; count < 1200; count++) client.record(resolved);
  await vi.advanceTimersByTimeAsync(1100);
  expect(server.requests.map(({ body }) => body.executions.length)).toEqual([1, 500, 500, 200]);
});

test("a lost answer is retried under the same ids, and not before Retry-After", async () => {
  const { server, client } = scripted(fakeTime());
  const answers = [
    (store) => store() && Promise.reject(new Error("reset")),
    () => failure(429, "RATE_LIMITED", undefined, { "retry-after": "60" }),
  ];
  server.intercept = (_, answer) => answers.shift()?.(answer);
  client.record(resolved);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(server.requests).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(2000);
  expect([server.requests.length, server.stored.executions.size]).toEqual([3, 1]);
  expect(client.report()).toMatchObject({ queued: 0, written: 1 });
});

test.each([true, false])("a refused record is dropped alone, and is a gap (its row is named: %s)", async (named) => {
  const { server, client, errors } = scripted();
  server.intercept = ({ feedback }) => {
    const row = feedback.findIndex(({ score }) => score > 1) + 1;
    return row ? failure(400, "INVALID_ARGUMENT", named ? { row, field: "feedback.score" } : undefined) : undefined;
  };
  for (let at = 0; at < 20; at++) {
    const id = client.record(resolved, { id: at === 3 ? "own" : undefined });
    client.feedback(id, { type: "USER_POSITIVE", score: at === 3 || at === 11 ? 5 : 1 });
  }
  await client.flush();
  expect([server.stored.executions.size, server.stored.feedback.size, errors.length]).toEqual([20, 18, 2]);
  expect([...server.stored.gaps.values()]).toMatchObject([{ rollout: "r1", dropped: 1 }, { dropped: 1 }]);
  expect(client.report()).toMatchObject({ queued: 0, written: 38, dropped: { refused: 2 } });
});

test("a record past a limit loses its texts, and still counts", async () => {
  const { server, client } = scripted();
  server.intercept = ({ executions }) =>
    executions.some(({ input }) => input) ? failure(413, "LIMIT_EXCEEDED") : undefined;
  for (const outcome of [{ output: "x".repeat(5e6) }, { input: { deep: [] } }, { output: "kept" }])
    client.record(resolved, outcome);
  await client.flush();
  const omitted = { metadata: { omitted: expect.any(String) }, rollout: "r1" };
  expect([...server.stored.executions.values()]).toMatchObject([omitted, omitted, { output: "kept" }]);
});

test("a full queue drops, and the gap is sent once, before what is left", async () => {
  const { server, client } = scripted({ maxRecords: 3, ...fakeTime() });
  server.intercept = (_, answer) => answer() && failure(503, "STORE_FAILED");
  const fromElsewhere = scripted().client.record(resolved);
  for (let count = 0; count < 5; count++) client.record(resolved);
  client.record({ name: "p", version: "id-1" });
  client.feedback(fromElsewhere, { type: "USER_POSITIVE" });
  await vi.advanceTimersByTimeAsync(30_000);
  expect(server.requests.length).toBeLessThan(12);
  expect(server.stored.executions.size).toBe(0);
  server.intercept = () => undefined;
  await client.flush();
  expect([...server.stored.gaps.values()]).toMatchObject([{ rollout: "r1", dropped: 3 }]);
  expect(client.report()).toMatchObject({ written: 3, dropped: { full: 4 } });
});

test("a gap that the server does not take holds nothing up", async () => {
  const { server, client } = scripted({ maxRecords: 1 });
  server.intercept = ({ gaps }) => (gaps.length > 0 ? failure(404, "NOT_FOUND") : undefined);
  for (const _ of [1, 2]) client.record(resolved);
  await client.flush();
  expect(server.stored.executions.size).toBe(1);
});

test("flush keeps what it cannot send, and close says what is lost", async () => {
  const { server, client } = scripted();
  server.intercept = () => failure(401, "UNAUTHENTICATED");
  client.record(resolved);
  await expect(client.flush()).rejects.toMatchObject({ status: 401 });
  expect(client.report().queued).toBe(1);
  await expect(client.close()).rejects.toThrow("1 records were not sent");
  client.record(resolved);
  expect(client.report()).toMatchObject({ queued: 0, dropped: { closed: 2 } });
  await expect(client.resolve("p")).rejects.toThrow("closed");
});
