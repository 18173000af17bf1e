import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { startServer } from "../src/index.js";
import { head, serve } from "./serve.js";

const post = (...headers: string[]) => head("POST /v1/feedback", ...headers);
const feedback = { type: "USER_POSITIVE", executionId: "e" };

test("an oversized body is refused before it has been sent, whether or not it says its length", async () => {
  const { call, socket } = await serve({ limits: { bodyBytes: 1000, bodyMs: 600_000 } });
  expect(await socket(post("Content-Length: 1000000000")).answered).toMatch(/^HTTP\/1.1 413/);
  const chunk = `258\r\n${" ".repeat(600)}\r\n`;
  const chunked = socket(post("Transfer-Encoding: chunked") + chunk);
  expect((await call("POST /v1/feedback", feedback)).status).toBe(201);
  expect(chunked.received()).toBe("");
  chunked.client.write(chunk);
  expect(await chunked.closed).toMatch(/^HTTP\/1.1 413.*at most 1000 bytes/s);
  expect(await socket(post(`X-Long: ${"a".repeat(20_000)}`)).closed).toMatch(/^HTTP\/1.1 431.*LIMIT_EXCEEDED/s);
  expect(await socket("Hello\r\n\r\n").closed).toMatch(/^HTTP\/1.1 400.*not valid HTTP/s);
});

test("gzip is taken, up to the same limit once it is decompressed", async () => {
  const { call } = await serve({ limits: { bodyBytes: 100_000 } });
  const send = (body: Buffer, encoding = "gzip") =>
    call("POST /v1/feedback", body, { headers: { "content-encoding": encoding } });
  expect((await send(gzipSync(JSON.stringify(feedback)))).status).toBe(201);
  expect((await send(gzipSync(Buffer.alloc(50_000_000, " ")))).status).toBe(413);
  expect((await send(Buffer.from("{}"))).error.message).toBe("The body is not valid gzip.");
  expect((await send(Buffer.from("{}"), "br")).status).toBe(415);
});

test("nesting and the number of values are refused before parsing, and brackets in a text count for nothing", async () => {
  const { call } = await serve();
  const send = (body: unknown) => call("POST /v1/feedback", body);
  // Neither is JSON, so a parser would have said so.
  expect((await send("[".repeat(4_000_000))).error.message).toContain("nested at most 64 deep");
  expect((await send(`[${"0,".repeat(300_000)}`)).error.message).toContain("at most 200000 values");
  expect((await send({ ...feedback, comment: '\\"[{,'.repeat(300_000) })).status).toBe(201);
  const nested = (depth: number) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
  expect((await send({ ...feedback, metadata: nested(63) })).status).toBe(201);
  expect((await send({ ...feedback, metadata: nested(64) })).status).toBe(413);
  expect((await send(Buffer.from([0x22, 0xff, 0x22]))).error.message).toContain("UTF-8");
});

test("requests go on while slow ones are held", async () => {
  const { call, socket } = await serve({ limits: { headersMs: 600_000, bodyMs: 600_000 } });
  const starts = ["GET /v1/me HTTP/1.1\r\n", `${post("Content-Length: 100")}{`];
  const slow = starts.flatMap((start) => Array.from({ length: 50 }, () => socket(start)));
  await Promise.all(slow.map(({ client }) => once(client, "connect")));
  expect((await call("POST /v1/feedback", feedback)).status).toBe(201);
  expect(slow.map(({ received }) => received()).join("")).toBe("");
});

test("headers or a body that trickle in, and silence, are cut off", async () => {
  const { socket, logged } = await serve({ limits: { headersMs: 300, bodyMs: 300 } });
  const slow = [socket("GET /v1/me HTTP/1.1\r\nX-Slow: "), socket(post("Content-Length: 1000000"))];
  const silent = socket("");
  const trickle = setInterval(() => slow.map(({ client }) => client.write("1")), 20);
  const [headers, body] = await Promise.all(slow.map(({ closed }) => closed));
  clearInterval(trickle);
  expect(headers).toMatch(/^HTTP\/1.1 408/);
  expect(body).toMatch(/^HTTP\/1.1 408.*REQUEST_TIMEOUT/s);
  expect(await silent.closed).toMatch(/^HTTP\/1.1 408/);
  expect(logged).toEqual([]);
});

test("Host and Origin are checked", async () => {
  const { whetstone, newKey } = await serve();
  await newKey("read");
  const allowed = { allowedHosts: ["Prompts.example.com"], allowedOrigins: ["https://app.example.com/"] };
  const { socket } = await serve({ whetstone, ...allowed });
  const ask = (host: string, origin?: string, line = "GET /health") =>
    socket(`${line} HTTP/1.1\r\nHost: ${host}\r\n${origin ? `Origin: ${origin}\r\n` : ""}\r\n`).answered;
  const status = async (host: string, origin?: string) => Number((await ask(host, origin)).slice(9, 12));

  for (const host of ["localhost:1", "127.0.0.1", "[::1]:80", "prompts.example.com"]) {
    expect(await status(host), host).toBe(200);
  }
  for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example", "a@localhost", ""]) {
    expect(await status(host), host).toBe(403);
  }
  for (const origin of ["http://localhost:1", "https://prompts.example.com", "https://app.example.com"]) {
    expect(await status("localhost:1", origin), origin).toBe(200);
  }
  for (const origin of ["https://other.example", "null", "http://localhost:2", "http://app.example.com"]) {
    expect(await ask("localhost:1", origin), origin).toMatch(/^HTTP\/1.1 403(?!.*access-control)/s);
  }
  expect(await ask("localhost", "https://app.example.com", "OPTIONS /v1/records")).toMatch(
    /^HTTP\/1.1 204.*allow-origin: https:\/\/app.example.com.*allow-headers: authorization/s,
  );
  expect(await ask("localhost", "https://app.example.com", "GET /v1/me")).toMatch(/^HTTP\/1.1 401.*allow-origin/s);
  expect(await ask("localhost:99999")).toMatch(/^HTTP\/1.1 400/);
  await expect(startServer({ whetstone, port: 0, allowedOrigins: ["*"] })).rejects.toThrow("is not an origin");
});

test("closing takes no new connection, and finishes the request under way", async () => {
  let [reached, answer] = [() => {}, (_: string) => {}];
  const asked = new Promise<void>((resolve) => (reached = resolve));
  const model = scriptedModel(() => {
    reached();
    return new Promise((resolve) => (answer = resolve));
  });
  const { whetstone, server, call, socket } = await serve({ limits: { headersMs: 600_000 } }, { model });
  await whetstone.commit("greet", "Hello");
  const unused = socket("");
  const reply = call("POST /v1/prompts/greet/execute", {});
  await asked;
  const closed = server.close({ graceMs: 600_000 });
  expect(await unused.closed).toBe("");
  expect(await socket(head("GET /health")).closed).toBe("");
  answer("Hi");
  expect((await reply).body.text).toBe("Hi");
  await closed;
});

test("a caller that hangs up stops its model call, which is no fault of the server's", async () => {
  let [reached, stopped] = [() => {}, () => {}];
  const [asked, aborted] = [new Promise<void>((go) => (reached = go)), new Promise<void>((go) => (stopped = go))];
  const model = scriptedModel(async (_, { signal }) => {
    reached();
    await once(signal as AbortSignal, "abort");
    stopped();
    throw signal?.reason;
  });
  const { whetstone, call, socket, logged } = await serve({}, { model });
  await whetstone.commit("greet", "Hello");
  const { client } = socket(`${head("POST /v1/prompts/greet/execute", "Content-Length: 2")}{}`);
  await asked;
  client.destroy();
  await aborted;
  await call("GET /health");
  expect(logged).toEqual([]);
});
