import { existsSync } from "node:fs";
import { join } from "node:path";
import { scriptedModel, WhetstoneError } from "@x/core";
import { expect, onTestFinished, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { tempFolder } from "../../../tooling/testing/files.js";
import { serve } from "./serve.js";

const commit = "POST /v1/prompts/p/versions";
const render = "POST /v1/prompts/p/render";
const rows = [{ text: "a", expected: "a" }];

/** An address of our own that nothing should call. */
async function bystander() {
  const server = await startChatServer(() => "");
  onTestFinished(() => server.close());
  return server;
}

function dotprompt(content: string, variables: string[] = [], partials = {}) {
  const sections = [{ role: "user", name: "dotprompt", frozen: true, content }];
  return { syntax: "dotprompt", sections, dotprompt: { variables, optional: [], defaults: {}, partials } };
}

test("no field names a file to read or to run", async () => {
  const folder = tempFolder({
    "prompt.txt": "CONFIDENTIAL",
    "rows.csv": "text,expected\nCONFIDENTIAL,a\n",
    "schema.json": "{}",
    "code.mjs": `import { writeFileSync } from "node:fs";
      writeFileSync(new URL("ran", import.meta.url), "");
      export default () => ({ score: 1 });`,
  });
  const [text, data, schema, code] = ["prompt.txt", "rows.csv", "schema.json", "code.mjs"].map((f) => join(folder, f));
  const { call, whetstone } = await serve();
  await whetstone.commit("p", "{{text}}");
  const run = (more: object) => ["POST /v1/runs", { kind: "evaluate", prompt: "p", data: rows, ...more }] as const;
  const scorers = [code, `exact + ${code}`, `rubric-file:${text}`, `json-schema:${schema}`];
  const assertions = [`file://${code}`, "javascript:true", `is-json:file://${schema}`];
  for (const [request, body] of [
    [commit, { prompt: { file: text } }],
    [commit, { prompt: { sections: [{ include: text }] } }],
    [commit, { prompt: { template: "x", inputSchema: { $ref: `file://${schema}` } } }],
    run({ prompt: { file: text } }),
    run({ prompt: text }),
    run({ data }),
    run({ kind: "improve", holdout: data }),
    run({ kind: "improve", traces: data }),
    run({ kind: "improve", optimizer: code }),
    run({ task: code }),
    ...scorers.map((scorer) => run({ scorer })),
    ...assertions.map((__expected) => run({ data: [{ text: "a", __expected }] })),
  ] as const) {
    const { status, error } = await call(request, body);
    expect([400, 404], JSON.stringify(body)).toContain(status);
    expect(JSON.stringify(error)).not.toContain("CONFIDENTIAL");
  }

  await call("PATCH /v1/config", { improvement: { scorer: code } });
  const decision = await whetstone.improvements.start("p", { data: rows }).catch((error) => error);
  expect(decision.reason ?? decision.message).toContain("none may be read here");
  expect(existsSync(join(folder, "ran"))).toBe(false);
});

test("no field names a model or an address to call", async () => {
  const other = await bystander();
  const { call, whetstone, model } = await serve({}, { env: { OPENAI_BASE_URL: other.url } });
  await whetstone.commit("p", "{{text}}");
  const run = { kind: "evaluate", prompt: "p", data: rows };
  const variables = { text: "a" };
  for (const [request, body] of [
    ["POST /v1/prompts/p/execute", { variables, model: "openai:other" }],
    ["POST /v1/runs", { ...run, model: "openai:other" }],
    ["POST /v1/runs", { ...run, judge: "openai:other" }],
    ["POST /v1/runs", { ...run, scorer: "embedding:openai:other" }],
    ["PATCH /v1/config", { baseUrl: other.url }],
    [commit, { prompt: { template: "x", settings: { model: "openai:other" } } }],
    [commit, { prompt: { template: "x", outputSchema: { $ref: `${other.url}/schema` } } }],
  ] as const) {
    expect((await call(request, body)).status, JSON.stringify(body)).toBe(400);
  }
  expect((await call(render, { variables, model: "openai:other" })).status).toBe(200);
  expect([other.requests, model.requests]).toEqual([[], []]);
});

test("a prompt may use only the server's own embedder, however it was committed", async () => {
  const other = await bystander();
  const { call, whetstone } = await serve({}, { embedder: "openai:own", env: { OPENAI_BASE_URL: other.url } });
  const examples = (retriever: string) => ({
    pool: [{ input: { text: "a" }, output: "b" }],
    nearest: { retriever, count: 1 },
  });
  const template = "{{text}}";
  for (const retriever of ["embedding:openai:other", `embedding:local:${tempFolder()}`]) {
    const variants = { overrides: [{ name: "v", family: "model", examples: examples(retriever) }] };
    for (const prompt of [
      { template, examples: examples(retriever) },
      { template, variants },
    ]) {
      expect((await call(commit, { prompt })).error.place.field).toMatch(/examples\.nearest\.retriever$/);
      await whetstone.commit("p", prompt);
      const variables = { text: "a" };
      expect((await call(render, { variables })).error.code).toBe("INVALID_PROMPT");
      expect((await call("POST /v1/prompts/p/execute", { variables })).error.code).toBe("INVALID_PROMPT");
      const run = await call("POST /v1/runs", { kind: "evaluate", prompt: "p", data: rows });
      expect(run.error.code).toBe("INVALID_PROMPT");
    }
  }
  expect(other.requests).toEqual([]);
  for (const retriever of ["embedding:openai:own", "lexical"]) {
    expect((await call(commit, { prompt: { template, examples: examples(retriever) } })).status).toBe(201);
  }
  expect((await call(render, { variables: { text: "a" } })).body.messages).toHaveLength(3);
});

test("a schema's slow pattern or endless reference is stopped", async () => {
  const { call } = await serve();
  const slow = { type: "string", pattern: "^(a+)+$" };
  const text = `${"a".repeat(60)}!`;
  const doubling = Array.from({ length: 50 }, (_, at) => [at, { allOf: Array(2).fill({ $ref: `#/$defs/${at + 1}` }) }]);
  const doubled = { $defs: { ...Object.fromEntries(doubling), 50: { type: "object" } }, $ref: "#/$defs/0" };
  for (const inputSchema of [{ allOf: [{ $ref: "#" }] }, doubled, { properties: { text: slow } }]) {
    expect((await call(commit, { prompt: { template: "{{text}}", inputSchema } })).status).toBe(201);
    expect((await call(render, { variables: { text } })).error.code).toBe("LIMIT_EXCEEDED");
  }
  expect((await call(render, { variables: { text: "aaa" } })).status).toBe(200);

  const prompt = { template: '"{{text}}"', outputSchema: slow };
  await call(commit, { prompt });
  expect((await call("POST /v1/prompts/p/execute", { variables: { text } })).error.code).toBe("LIMIT_EXCEEDED");
  const examples = Array(100).fill({ input: { text }, output: `"${text}"` });
  expect((await call(commit, { prompt: { ...prompt, examples } })).error.code).toBe("LIMIT_EXCEEDED");
});

test("a template reads no partial from a file, reaches no code, and cannot loop or grow without end", async () => {
  const partial = join(tempFolder({ "_secret.prompt": "CONFIDENTIAL" }), "secret");
  const { call, logged } = await serve();
  async function rendered(prompt: object, variables: object) {
    const committed = await call(commit, { prompt });
    return committed.error ? committed : call(render, { variables });
  }
  const loops = `${"{{#each @root.x}}".repeat(8)}.${"{{/each}}".repeat(8)}`;
  expect((await rendered(dotprompt("{{#each x}}{{this}}{{/each}}", ["x"]), { x: [1, 2] })).body.messages).toEqual([
    { role: "user", content: "12" },
  ]);
  for (const [prompt, x] of [
    [dotprompt(`{{> "${partial}"}}`), ""],
    [dotprompt("{{> (lookup . 'x')}}", ["x"]), partial],
    [dotprompt("{{> self}}", [], { self: "{{> self}}" }), ""],
    [dotprompt("{{x.constructor.constructor}}", ["x"]), "a"],
    [dotprompt("{{lookup x 'constructor'}}", ["x"]), "a"],
    [dotprompt("{{x}}", ["x"], { x: { type: "Program", body: [] } }), "a"],
    [dotprompt(loops, ["x"]), Array(100).fill(1)],
    [{ template: "{{x}}".repeat(100) }, "a".repeat(1e6)],
    [{ template: "{{x}}".repeat(1000) }, "a".repeat(1e6)],
  ] as const) {
    const { status, body } = await rendered(prompt, { x });
    expect([400, 413], JSON.stringify(prompt).slice(0, 200)).toContain(status);
    expect(JSON.stringify(body)).not.toContain("CONFIDENTIAL");
  }
  expect(logged).toEqual([]);
});

test("a failure's paths, addresses and stack go to the log, and not to the caller", async () => {
  const secret = "/srv/private at https://user:password@models.example";
  const model = scriptedModel(() => Promise.reject(new WhetstoneError("KEY_REFUSED", secret)));
  const redact = () => Promise.reject(new Error(secret));
  const { call, whetstone, logged } = await serve({}, { model, retries: 0 });
  await whetstone.commit("p", "{{text}}");
  const replies = [await call("POST /v1/prompts/p/execute", { variables: { text: "a" } })];
  expect(String(logged[0])).toContain("/srv/private");

  const { id } = (await call("POST /v1/runs", { kind: "evaluate", prompt: "p", data: rows })).body;
  await whetstone.startWorker({ manual: true, onEvent() {} }).tick();
  replies.push(await call(`GET /v1/runs/${id}`), await call("GET /v1/runs"));
  const feedback = { type: "USER_POSITIVE", executionId: "e", comment: "x" };
  replies.push(await (await serve({}, { redact })).call("POST /v1/feedback", feedback));
  whetstone.prompts.list = () => Promise.reject(new Error(secret));
  replies.push(await call("GET /v1/prompts"));

  expect(replies.map(({ status, error }) => [status, error?.code])).toEqual([
    [502, "KEY_REFUSED"],
    [200, "KEY_REFUSED"],
    [200, undefined],
    [500, "REDACTION_FAILED"],
    [500, "SERVER_FAILED"],
  ]);
  expect(JSON.stringify(replies.map(({ body }) => body))).not.toMatch(/private|password|\.ts:/);
});

test("no stored error names the model's address", async () => {
  const model = scriptedModel(({ messages }) => {
    if (messages.at(-1)?.content !== "fail") return "a";
    throw new WhetstoneError("MODEL_FAILED", "openai:m at http://models.example/v1 refused the request (400).");
  });
  const { call, whetstone } = await serve({}, { model, retries: 0 });
  await whetstone.commit("p", "{{text}}");
  await call("POST /v1/prompts/p/execute", { variables: { text: "fail" } });
  await whetstone.flush();
  const { run } = await whetstone.evaluate("p", { data: [...rows, { text: "fail", expected: "a" }] });
  for (const path of ["executions", `runs/${run}/rows`]) {
    expect(JSON.stringify((await call(`GET /v1/${path}`)).body)).toContain("openai:m refused the request (400).");
  }
});
