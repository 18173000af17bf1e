import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createWhetstone } from "@x/integration";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { hasPostgres, startPostgres } from "../../../tooling/testing/postgres.js";
import { createApp } from "../src/app.js";
import { startServer } from "../src/index.js";
import { createServices } from "../src/services.js";
import { serve } from "./serve.js";

// Written out, and not read from the routes' own declarations, so that widening one fails here. All else needs admin.
const keyless = /^GET \/(?!v1\/|api\/|metrics$)/;
const reading = [
  /^GET \/v1\/prompts(\/:name(\/(served|versions|versions\/:version(\/variables)?|diff|moves|standing))?)?$/,
  /^GET \/v1\/(rollouts|blind-tests)(\/:id)?$/,
  /^GET \/v1\/runs$/,
  /^POST \/v1\/prompts\/:name\/render$/,
  /^GET \/metrics$/,
  /^GET \/api\/public\/(v2\/)?prompts/,
];
const recording = [/^POST \/v1\/(records|executions|feedback)$/, /^POST \/api\/public\/(scores|ingestion|otel)/];
const executing = [/^POST \/v1\/(chat\/completions|prompts\/:name\/execute)$/];
const anyKey = ["GET /v1/me", "GET /api/public/projects", "GET /api/public/health"];

test("every route of the app refuses a missing, unknown, revoked or under-scoped key", async () => {
  const { whetstone, call, newKey } = await serve();
  const revoked = await whetstone.keys.create({ name: "old", scopes: ["admin"] });
  await whetstone.keys.revoke(revoked.id);
  const keys = {
    read: await newKey("read"),
    record: await newKey("record"),
    execute: await newKey("execute"),
    admin: await newKey("admin"),
  };
  const found = createApp(createServices({ whetstone }, false)).routes.filter(({ method }) => method !== "ALL");
  const guarded = found.map(({ method, path }) => `${method} ${path}`).filter((each) => !keyless.test(each));
  expect(guarded.length).toBeGreaterThan(38);

  for (const route of guarded) {
    const request = route.replace(/:\w+(\{.*?\})?|\*/g, "1");
    const status = async (key?: string) => (await call(request, undefined, { key })).status;
    for (const key of [undefined, `${keys.admin}0`, revoked.secret]) expect(await status(key), route).toBe(401);
    for (const [scope, allowed] of [
      ["read", reading] as const,
      ["record", recording] as const,
      ["execute", executing] as const,
    ]) {
      const may = anyKey.includes(route) || allowed.some((pattern) => pattern.test(route));
      expect((await status(keys[scope])) === 403, `${route} with ${scope}`).toBe(!may);
    }
    expect([401, 403, 500], route).not.toContain(await status(keys.admin));
  }
  expect((await call("GET /health")).body).toEqual({ status: "ok" });
});

test("it is open until another process makes a key, and stays shut when the last is revoked", async () => {
  let now = 0;
  const folder = tempFolder();
  const db = join(folder, "store.db");
  const { call } = await serve({ clock: () => now }, { db });
  const other = await createWhetstone({ db });
  onTestFinished(() => other.close());
  expect((await call("GET /v1/me")).body).toMatchObject({ keysRequired: false, model: "scripted:model" });

  const { id, secret: key } = await other.keys.create({ name: "app", scopes: ["read"] });
  expect((await call("GET /v1/me")).status).toBe(401);
  expect((await call("GET /v1/me", undefined, { key })).body).toMatchObject({ keysRequired: true, scopes: ["read"] });
  const stored = readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1"));
  expect(stored.join()).toContain(id);
  expect(stored.join()).not.toContain(key.slice(-64));

  await other.keys.revoke(id);
  now += 3000;
  expect((await call("GET /v1/me", undefined, { key })).error.code).toBe("UNAUTHENTICATED");
  expect((await call("GET /v1/me")).status).toBe(401);
  expect((await (await serve({}, { db })).call("GET /v1/me")).status).toBe(401);
});

test("an address or a name that others could reach is refused while there are no keys", async () => {
  const { whetstone } = await serve();
  for (const exposed of [{ host: "0.0.0.0" }, { allowedHosts: ["prompts.example.com"] }]) {
    await expect(startServer({ whetstone, port: 0, ...exposed })).rejects.toThrow("it has no keys");
  }
});

test("each key has its own rate", async () => {
  let now = 0;
  const { call, newKey } = await serve({ limits: { requestsPerSecond: 2 }, clock: () => now });
  const [key, other] = [await newKey("read"), await newKey("read")];
  const ask = (key: string) => call("GET /v1/me", undefined, { key });
  for (let sent = 0; sent < 4; sent++) expect((await ask(key)).status).toBe(200);
  const refused = await ask(key);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect((await ask(other)).status).toBe(200);
  now += 500;
  expect([(await ask(key)).status, (await ask(key)).status]).toEqual([200, 429]);
});

test("requests with no valid key share one rate, which slows no key", async () => {
  const { call, newKey } = await serve({ limits: { requestsPerSecond: 1 }, clock: () => 0 });
  const valid = await newKey("read");
  const statuses = [];
  for (const key of [undefined, "wrong", "other", undefined, valid]) {
    statuses.push((await call("GET /v1/me", undefined, { key })).status);
  }
  expect(statuses).toEqual([401, 401, 429, 429, 200]);
});

test.skipIf(!hasPostgres)("servers share one PostgreSQL, and none opens while it is down", async () => {
  const postgres = await startPostgres({ fsync: false });
  onTestFinished(() => postgres.stop());
  const db = await postgres.newDatabase();
  let now = 0;
  const [first, second] = [await serve({ clock: () => now }, { db }), await serve({ clock: () => now }, { db })];
  const open = await serve({}, { db: await postgres.newDatabase() });
  const key = await first.newKey("admin");
  await first.call("POST /v1/prompts/greet/versions", { prompt: "Hello" }, { key });
  const served = () => second.call("GET /v1/prompts/greet/served", undefined, { key });
  expect((await served()).body.version.number).toBe(1);
  const feedback = [{ id: "f", type: "USER_POSITIVE", executionId: "e" }];
  const record = ({ call }: typeof first) => call("POST /v1/records", { feedback }, { key });
  expect([(await record(first)).body.feedback, (await record(second)).body.feedback]).toEqual([1, 0]);

  await postgres.restart({
    async whileDown() {
      const unstored = await record(first);
      now += 3000;
      for (const { status, error } of [unstored, await served(), await open.call("GET /v1/me")]) {
        expect([status, error.code]).toEqual([503, "STORE_FAILED"]);
        expect(JSON.stringify(error)).not.toMatch(/postgres:|127\.0/);
      }
      expect((await second.call("GET /health")).status).toBe(503);
    },
  });
  expect((await served()).status).toBe(200);
  await first.whetstone.keys.revoke(key.split("_")[1]);
  now += 3000;
  expect((await served()).status).toBe(401);
});
