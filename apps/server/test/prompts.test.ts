import { expect, test } from "vitest";
import { serve } from "./serve.js";

test.each(["support/triage", "50% off?#", "a%2Fb", "café 分类"])(
  "a prompt named %s goes through its life",
  async (name) => {
    const { call, newKey } = await serve();
    const key = await newKey("admin");
    const at = (method: string, path = "", body?: object) =>
      call(`${method} /v1/prompts/${encodeURIComponent(name)}${path}`, body, { key });
    expect((await at("POST", "/versions", { prompt: "One {{x}}" })).body).toMatchObject({ name, author: "admin" });
    const second = (await at("POST", "/versions", { prompt: { template: "Two {{x}}" }, parent: 1 })).body;
    expect((await at("POST", "/versions", { prompt: "Three", parent: 1 })).status).toBe(409);
    expect((await at("GET", `/versions/${second.id}`)).body).toEqual((await at("GET", "/versions/2")).body);
    expect((await at("GET", "/diff?from=1&to=2")).body.diff).toContain("Two");

    await at("PUT", "/labels/production", { version: 1, expected: null });
    expect((await at("PUT", "/labels/production", { version: 2, expected: null })).status).toBe(409);
    await at("PUT", "/labels/production", { version: second.id, expected: 1, reason: "Better" });
    expect((await at("GET", "/served")).body.version.number).toBe(2);
    await at("POST", "/labels/production/rollback");
    expect((await at("POST", "/render", { variables: { x: 1 } })).body).toMatchObject({
      version: { number: 1 },
      messages: [{ role: "user", content: "One 1" }],
    });
    expect((await at("DELETE")).status).toBe(409);
    await at("DELETE", "/labels/production");
    expect((await at("GET", "/served?label=production")).status).toBe(404);
    expect((await at("PATCH", "", { tags: ["a"], archived: true })).body).toMatchObject({ tags: ["a"] });
    expect((await call("GET /v1/prompts?archived=true&tag=a", undefined, { key })).body.items).toHaveLength(1);
    expect((await at("DELETE")).body.lastNumber).toBe(2);
  },
);

test("a label and a version of the same name are told apart, and an ETag saves the body", async () => {
  const { call, whetstone } = await serve();
  const [first] = [await whetstone.commit("p", "One"), await whetstone.commit("p", "Two")];
  const served = (query: string, headers = {}) => call(`GET /v1/prompts/p/served${query}`, undefined, { headers });
  for (const label of ["2", "main", first.id]) expect((await served(`?label=${label}`)).status).toBe(404);
  await whetstone.prompts.setLabel("p", "2", first.id);
  expect((await served("?label=2")).body.version.number).toBe(1);
  expect((await served("?version=2")).body.version.number).toBe(2);
  expect((await served(`?version=${first.id}`)).body.version.number).toBe(1);
  for (const query of ["?label=2&version=2", "?lable=2", "?label=2&label=2", "?version=0"]) {
    expect((await served(query)).status, query).toBe(400);
  }
  expect((await call("GET /v1/prompts/p@2/served")).status).toBe(400);

  const held = { "if-none-match": `W/${(await served("")).headers.get("etag")}` };
  expect(await served("", held)).toMatchObject({ status: 304, body: "" });
  await whetstone.commit("p", "Three");
  expect((await served("", held)).body.version.number).toBe(3);
});

test("rendering takes the variant of the model that is named, and records nothing", async () => {
  const { call, whetstone } = await serve();
  const variants = { overrides: [{ name: "gpt", family: "gpt", user: "Short {{__proto__}}" }] };
  await whetstone.commit("p", { template: "Long {{__proto__}}", variants, settings: { temperature: 0 } });
  const render = (body: string) => call("POST /v1/prompts/p/render", body);
  expect((await render('{"variables": {"__proto__": "x"}, "model": "openai:gpt-4o"}')).body).toMatchObject({
    messages: [{ content: "Short x" }],
    settings: { temperature: 0 },
  });
  expect((await render("{}")).error.code).toBe("MISSING_VARIABLE");
  await whetstone.flush();
  expect((await call("GET /v1/executions")).body.items).toEqual([]);
});

test("cursors walk every list to its end", async () => {
  const { call, whetstone } = await serve();
  for (const name of ["a", "b", "c", "d", "p"]) {
    await whetstone.commit("p", `Text ${name}`);
    if (name !== "p") await whetstone.commit(name, "Text");
    await whetstone.feedback((await whetstone.recordExecution("p", {})).id, { type: "TIMEOUT" });
  }
  for (const list of ["prompts", "prompts/p/versions", "prompts/p/moves", "executions", "feedback"]) {
    const items = [];
    for (let query = "limit=2"; query; ) {
      const { body } = await call(`GET /v1/${list}?${query}`);
      items.push(...body.items);
      query = body.next && `limit=2&cursor=${encodeURIComponent(body.next)}`;
    }
    expect(items, list).toHaveLength(5);
    expect(items).toEqual((await call(`GET /v1/${list}`)).body.items);
  }
});

test("mistakes in a request are named", async () => {
  const { call } = await serve();
  const commit = (prompt: unknown) => call("POST /v1/prompts/p/versions", { prompt });
  expect((await commit({ template: "x", settings: { topP: 2 } })).error.place.field).toBe("prompt.settings.topP");
  expect((await commit({ templte: "x" })).error.message).toContain("templte");
  const form = await call("POST /v1/feedback", "{}", { headers: { "content-type": "text/plain" } });
  expect(form.status).toBe(415);
  const wrong = await call("PUT /v1/feedback");
  expect([wrong.status, wrong.headers.get("allow")]).toEqual([405, "GET, POST"]);
  expect((await call("GET /v1/prompts/a/b/served")).error.hint).toContain("%2F");
});

test("the OpenAPI file gives each route's scope, and its references all lead somewhere", async () => {
  const { body: file } = await (await serve()).call("GET /openapi.json");
  expect(file.paths["/v1/records"].post.security).toEqual([{ key: ["record"] }]);
  const references = [...JSON.stringify(file).matchAll(/"\$ref":"#\/(.*?)"/g)].map(([, path]) => path.split("/"));
  expect(references.length).toBeGreaterThan(100);
  for (const path of references) expect(file).toHaveProperty(path);
});

test("a prompt that is held to a shortlist of labels is committed and read back whole", async () => {
  const { call } = await serve();
  const examples = {
    pool: [{ input: { x: "a" }, output: "yes" }],
    nearest: { retriever: "lexical", count: 0, shortlist: 2, weight: 1 },
  };
  const prompt = { template: "{{x}}", examples, settings: { labels: ["no", "yes"] } };
  expect((await call("POST /v1/prompts/p/versions", { prompt })).status).toBe(201);
  expect((await call("GET /v1/prompts/p/versions/1")).body.prompt.examples).toEqual(examples);
});
