import { variablesOf } from "@x/core";
import { expect, test } from "vitest";
import { labelledRows, simulatedModel, simulatedPrompt } from "../../../../tooling/testing/simulated.js";
import { setUp, start } from "./setup.js";

const include = (name: string, by = "label=production") => `@@@langfusePrompt:name=${name}|${by}@@@`;
const production = { labels: ["production"] };

test("what was sent comes back, and is an ordinary prompt", async () => {
  const { create, get, whetstone } = await setUp();
  const name = "支援/50% off?";
  const prompt = [
    { role: "developer", content: "Keep {name} and {{#a}}b{{/a}}." },
    { type: "placeholder", name: "history" },
    { type: "chatmessage", role: "critic", content: "$& {{ text }}", name: "extra" },
  ];
  const sent = { config: { z: 1, a: [null] }, tags: ["b", "a"], commitMessage: "Why" };
  await create(name, prompt, { ...sent, labels: ["production", "latest"] });
  const labels = ["production", "latest"];
  expect(await get(encodeURIComponent(name))).toMatchObject({
    ...sent,
    name,
    prompt,
    type: "chat",
    version: 1,
    labels,
  });
  expect(variablesOf((await whetstone.prompts.get(name)).prompt)).toEqual(["history", "text"]);
  await create("plain", "Only {name}");
  expect(await whetstone.render("plain")).toEqual([{ role: "user", content: "Only {name}" }]);
});

test("every POST is a new version with its own config, also at once and beside a candidate", async () => {
  const { create, get, whetstone } = await setUp();
  const made = await Promise.all([1, 2, 3, 4].map((n) => create("p", "Same {{x}}", { config: { n } })));
  expect(made.map(({ version }) => version).sort()).toEqual([1, 2, 3, 4]);
  for (const [at, { version }] of made.entries())
    expect((await get(`p?version=${version}`)).config).toEqual({ n: at + 1 });
  await whetstone.commit("p", "Other {{x}}", { advance: false });
  expect((await get("p?label=latest")).version).toBe(4);
  expect(await create("p", "Other {{x}}")).toMatchObject({ version: 6, labels: ["latest"], config: {} });
});

test("labels are added and moved, and bad requests change nothing", async () => {
  const { create, call, get } = await setUp();
  await create("p", "one", { labels: ["production", "2"] });
  await create("p", "two", { labels: ["staging"] });
  const moved = await call("PATCH v2/prompts/p/versions/2", { newLabels: ["production"] });
  expect(moved.body.labels).toEqual(["production", "staging", "latest"]);
  expect([(await get("p?label=2")).prompt, (await get("p?version=2")).prompt]).toEqual(["one", "two"]);
  for (const [request, body, status] of [
    ["GET v2/prompts/p?label=a&version=1", undefined, 400],
    ["GET v2/prompts/p?label=main", undefined, 404],
    ["GET v2/prompts/q", undefined, 404],
    ["GET v2/prompts?filter=[]", undefined, 400],
    ["GET v2/datasets", undefined, 404],
    ["PUT v2/prompts", {}, 405],
    ["PATCH v2/prompts/p/versions/1", { newLabels: ["a", "latest"] }, 400],
    ["POST v2/prompts", { name: "p", prompt: "three", labels: ["a "] }, 400],
    ["POST v2/prompts", { name: "p", prompt: [{ role: "user", content: "x" }] }, 400],
  ] as const) {
    expect((await call(request, body)).status, request).toBe(status);
  }
  expect((await call("GET v2/prompts")).body.data).toMatchObject([
    { versions: [1, 2], labels: ["2", "latest", "production", "staging"] },
  ]);
});

test("a list is paged and filtered", async () => {
  const { create, call, state } = await setUp();
  for (const name of ["a", "ab", "b"]) await create(name, "x", { tags: [name[0]], config: { name } });
  state.now += 1000;
  await create("ab", "y", production);
  const list = async (query: string) => (await call(`GET v2/prompts?${query}`)).body;
  expect(await list("limit=2&page=2")).toMatchObject({
    data: [{ name: "b", type: "text", lastConfig: { name: "b" } }],
    meta: { page: 2, limit: 2, totalItems: 3, totalPages: 2 },
  });
  expect((await list("name=a")).data).toMatchObject([{ name: "a" }]);
  expect((await list("tag=a")).data).toMatchObject([{ name: "a" }, { name: "ab" }]);
  for (const query of ["label=production", `fromUpdatedAt=${new Date(start + 1).toISOString()}`]) {
    expect((await list(query)).data).toMatchObject([{ name: "ab", versions: [2] }]);
  }
});

test("deleting hides a version, and removes a whole prompt for good", async () => {
  const { create, call, get, whetstone } = await setUp();
  await create("p", "one", { config: { old: true } });
  await create("p", "two", production);
  expect((await call("DELETE v2/prompts/p?label=production")).status).toBe(204);
  for (const path of ["p", "p?version=2"]) expect((await get(path)).error).toBe("Not Found");
  expect((await get("p?label=latest")).version).toBe(1);
  expect((await call("GET v2/prompts")).body.data[0].versions).toEqual([1]);
  await call("DELETE v2/prompts/p");
  expect(await whetstone.prompts.list()).toEqual([]);
  await whetstone.commit("p", { template: "one", syntax: "double" });
  expect((await get("p?label=latest")).config).toEqual({});
});

test("includes follow their label, within limits", async () => {
  const { create, call, get, whetstone } = await setUp();
  await create("tone", "Be $& kind", production);
  const raw = `${include("tone")}, ${include("tone", "version=1")}: {{x}}`;
  await create("p", raw, production);
  await create("tone", "Be brief", production);
  expect((await get("p")).prompt).toBe("Be brief, Be $& kind: {{x}}");
  expect((await get("p?resolve=false")).prompt).toBe(raw);
  expect((await whetstone.render("p", { x: "1" }))[0].content).toBe("Be $& kind, Be $& kind: 1");
  for (const query of ["", "?version=1", "?version=2"]) {
    expect((await call(`DELETE v2/prompts/tone${query}`)).status).toBe(409);
  }
  expect((await create("tone", include("p"))).message).toContain("tone → p → tone");
  expect(await create("q", include("gone"))).toMatchObject({ error: "Bad Request" });
  await create("chat", [{ role: "user", content: "x" }], production);
  expect((await create("q", include("chat"))).message).toContain("Only a text prompt");
  await create("0", "x".repeat(10_000), production);
  for (const n of [1, 2, 3, 4]) expect((await create(`${n}`, include(`${n - 1}`), production)).version).toBe(1);
  expect((await create("5", include("4"))).message).toContain("5 levels");
  expect((await create("large", include("1").repeat(1000))).message).toContain("may include at most");
});

test("an improved version is served as it was proven, with its config, once it is promoted", async () => {
  const model = simulatedModel("needs-examples", (_row, { messages }) => messages.length > 3);
  const { create, get, whetstone } = await setUp({ model });
  const { sections, syntax } = await whetstone.prompts.resolveIncludes(simulatedPrompt);
  const [variable] = variablesOf({ sections, syntax });
  const prompt = sections.map((each) => ({ ...each, content: each.content.replace(/\{+(\w+)\}+/, "{{$1}}") }));
  await create("p", prompt, { ...production, config: { model: "m" } });
  const run = await whetstone.improve("p", { data: labelledRows(200), optimizer: "few-shot", promote: true });
  expect(run.promoted).toBe(true);
  const served = await get("p");
  expect(served).toMatchObject({ version: 2, type: "chat", config: { model: "m" }, labels: ["production", "latest"] });
  const filled = served.prompt.map(({ role, content }) => ({ role, content: content.replace(`{{${variable}}}`, "v") }));
  expect(filled).toEqual(await whetstone.render("p@production", { [variable]: "v" }));
});

test("a version made in Whetstone keeps the type where it can", async () => {
  const { create, get, whetstone } = await setUp();
  await create("p", "{{x}}", { config: { a: 1 } });
  const sections = [
    { role: "user", name: "task", content: '{"a": {"b": 1}}' },
    { role: "user", name: "input", content: "{x}}" },
  ] as const;
  await whetstone.commit("p", { sections, settings: { temperature: 0 } });
  expect(await get("p?version=2")).toMatchObject({
    type: "text",
    prompt: '{"a": {"b": 1}}\n\n{{x}}}',
    config: { a: 1, whetstone: { settings: { temperature: 0 } } },
  });
  const variants = { addOns: [{ name: "last", content: "Briefly." }] };
  await whetstone.commit("p", { messages: [{ slot: "history" }, { role: "user", content: "{x}" }], variants });
  expect((await get("p?version=3")).prompt).toEqual([
    { type: "placeholder", name: "history" },
    { type: "chatmessage", role: "user", content: "{{x}}\n\nBriefly." },
  ]);
});

test("a version that an SDK would render otherwise is refused, and gets no label", async () => {
  const { call, get, whetstone } = await setUp();
  const pool = [{ input: { x: "{{x}}" }, output: "a" }];
  const source = { role: "user", name: "dotprompt", content: "{{x}}", frozen: true };
  const dotprompt = { variables: ["x"], optional: [], defaults: {}, partials: {} };
  for (const [reason, fields] of Object.entries({
    "for each input": { examples: { pool, nearest: { retriever: "lexical", count: 1 } } },
    strategy: { strategy: { name: "cot" } },
    dotprompt: { syntax: "dotprompt", template: undefined, sections: [source], dotprompt },
    condition: { variants: { addOns: [{ name: "a", content: "b", when: { variable: "y" } }] } },
    "by model": { variants: { overrides: [{ name: "a", family: "gpt", system: "b" }] } },
    "read as a tag": { examples: pool },
    "before a variable": { template: "{{x}", syntax: "single" },
  })) {
    const { number } = await whetstone.commit("p", { template: "Say {x}", ...fields });
    expect((await get("p?label=latest")).message).toContain(reason);
    expect((await call(`PATCH v2/prompts/p/versions/${number}`, { newLabels: ["production"] })).status).toBe(400);
  }
  expect((await call("GET v2/prompts")).body.data).toMatchObject([{ name: "p", labels: ["latest"] }]);
});

test("the key is the password of HTTP Basic, and the routes are in the OpenAPI file", async () => {
  const { call, newKey, server } = await setUp();
  const key = await newKey("read");
  const basic = (pair: string) => ({ headers: { authorization: `Basic ${btoa(pair)}` } });
  expect((await call("GET v2/prompts", undefined, basic(`any:${key}`))).status).toBe(200);
  expect((await call("GET v2/prompts", undefined, basic(`${key}:any`))).body.message).toContain("as the secret key");
  expect((await call("POST scores", {}, basic(`any:${key}`))).body.error).toBe("Forbidden");
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const { security, requestBody } = paths["/api/public/otel/v1/traces"].post;
  expect(security[0]).toEqual({ langfuseKey: ["record"] });
  expect(Object.keys(requestBody.content)).toEqual(["application/json", "application/x-protobuf"]);
});

test("each route takes its own scope and no other", async () => {
  const { call, newKey } = await setUp();
  const keys = { read: await newKey("read"), record: await newKey("record") };
  for (const [request, scope] of Object.entries({
    "GET v2/prompts": "read",
    "GET v2/prompts/p": "read",
    "POST v2/prompts": "admin",
    "PATCH v2/prompts/p/versions/1": "admin",
    "DELETE v2/prompts/p": "admin",
    "POST scores": "record",
    "POST ingestion": "record",
    "POST otel/v1/traces": "record",
    "GET whetstone/not-kept": "admin",
  })) {
    expect((await call(request)).status, request).toBe(401);
    for (const [held, key] of Object.entries(keys)) {
      expect((await call(request, undefined, { key })).status === 403, `${request} with ${held}`).toBe(held !== scope);
    }
  }
});

test("once the newest version is deleted, every route serves the one before", async () => {
  const { create, call, get, whetstone, server } = await setUp();
  async function served() {
    const ours = await (await fetch(`${server.url}/v1/prompts/p/served`)).json();
    const { version } = await whetstone.execute("p", {});
    return [
      (await get("p?label=latest")).version,
      ours.version.number,
      (await whetstone.prompts.get({ name: "p", id: version })).number,
    ];
  }
  for (const text of ["one", "two", "three", "four"]) await create("p", text);
  const parent = (await whetstone.prompts.get("p@2")).id;
  await whetstone.commit("p", "a candidate", { parent, advance: false });
  expect(await served()).toEqual([4, 4, 4]);
  await call("DELETE v2/prompts/p?version=3");
  expect(await served()).toEqual([4, 4, 4]);
  await call("DELETE v2/prompts/p?label=latest");
  expect(await served()).toEqual([2, 2, 2]);
  expect((await create("p", "three")).version).toBe(6);
  expect(await served()).toEqual([6, 6, 6]);
});

test("a version that a rollout is serving cannot be deleted", async () => {
  const { create, call, whetstone } = await setUp();
  await create("p", "one", production);
  await create("p", "two");
  await whetstone.startRollout("p", 2);
  const { status, body } = await call("DELETE v2/prompts/p?version=2");
  expect([status, body.message]).toEqual([409, expect.stringContaining("Stop the rollout first")]);
});

test("a diff shows what differs for Langfuse's SDKs alone", async () => {
  const { create, whetstone, server } = await setUp();
  const diff = async (from: number, to: number) =>
    (await (await fetch(`${server.url}/v1/prompts/p/diff?from=${from}&to=${to}`)).json()).diff;
  for (const model of ["small", "large"]) await create("p", [{ role: "system", content: "Hi" }], { config: { model } });
  await create("p", [{ role: "developer", content: "Hi" }], { config: { model: "large" } });
  await whetstone.commit("p", "Hello");
  expect(await diff(1, 2)).toBe("@@ Langfuse config @@\n [Langfuse config]\n-  model: small\n+  model: large");
  expect(await diff(2, 3)).toMatch(/^@@ Langfuse prompt @@.*\n\+.*role: developer/s);
  expect(await diff(3, 4)).not.toContain("Langfuse");
  expect(await diff(1, 4)).toMatch(/\+ {2}Hello.*\+ {2}model: large/s);
  expect(await diff(2, 2)).toBe("");
});
