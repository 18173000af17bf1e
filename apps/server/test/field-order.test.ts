import { join } from "node:path";
import { createClient } from "@x/client";
import { type ModelRequest, scriptedModel } from "@x/core";
import { createWhetstone } from "@x/integration";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { locations } from "../../../tooling/testing/store-locations.js";
import { serve } from "./serve.js";

// Neither the alphabet nor PostgreSQL's order for keys, the shortest first, gives this one.
const written = ["reasoning", "answer"];
const schema = { type: "object", properties: Object.fromEntries(written.map((name) => [name, { type: "string" }])) };
const prompt = { template: "{{text}}", outputSchema: schema, tools: [{ name: "reply", parameters: schema }] };
const variables = { text: "Why?" };

function expectWritten(request: Pick<ModelRequest, "outputSchema" | "tools"> | undefined): void {
  const schemas = [request?.outputSchema, request?.tools?.[0]?.parameters];
  expect(schemas.map((each) => Object.keys(each?.properties ?? {}))).toEqual([written, written]);
}

describe.each(locations)("on %s", (_, locate) => {
  test("a schema's fields keep their order on every route, and through an export", async () => {
    const file = join(tempFolder(), "store.jsonl");
    const first = await serve({}, { db: await locate() });
    const { id } = (await first.call("POST /v1/prompts/p/versions", { prompt })).body;
    await first.call("POST /api/public/v2/prompts", { name: "theirs", prompt: "Hi", config: prompt });
    await first.whetstone.exportTo(file);

    const db = await locate();
    const importing = await createWhetstone({ db, env: {} });
    await importing.importFrom(file).finally(importing.close);
    const model = scriptedModel(() => '{"reasoning": "So.", "answer": "Yes."}');
    const { call, server, whetstone } = await serve({}, { db, model });
    const stored = (await call("GET /v1/prompts/p/versions/1")).body;
    expect(stored.id).toBe(id);
    expectWritten(stored.prompt);
    expect((await call("POST /v1/prompts/p/versions", { prompt: stored.prompt })).body.id).toBe(id);
    expectWritten((await call("POST /v1/prompts/p/render", { variables })).body);
    expectWritten((await call("GET /api/public/v2/prompts/p?version=1")).body.config.whetstone);
    expectWritten((await call("GET /api/public/v2/prompts/theirs?version=1")).body.config);

    const client = createClient({ url: server.url });
    onTestFinished(() => client.close());
    expectWritten(await (await client.resolve("p")).render(variables));

    await whetstone.execute("p", variables);
    await call("POST /v1/prompts/p/execute", { variables: { text: "How?" } });
    await whetstone.evaluate("p", { data: [{ text: "When?", expected: "Now." }] });
    await whetstone.runs.start({ kind: "evaluate", prompt: "p", data: [{ text: "Who?", expected: "Ann." }] });
    const worker = whetstone.startWorker({ manual: true });
    await worker.tick().finally(worker.stop);
    expect(model.requests).toHaveLength(4);
    model.requests.forEach(expectWritten);
  });
});
