import { execFile } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { project } from "../../../apps/cli/test/cli.js";
import { createApi, createClient } from "../src/index.js";

const folder = fileURLToPath(new URL("..", import.meta.url));

/** The built `whetstone serve`, with "team/p" at version 1 in production and a version 2. */
async function serve() {
  const { json, start } = await project({});
  const { secret: key } = await json("keys", "create", "test", "--scope", "admin");
  const { child, finished } = start("serve", "--port", "0", "--json");
  const stop = () => child.kill() && finished;
  onTestFinished(async () => void (await stop()));
  const { url } = JSON.parse((await once(child.stdout, "data"))[0]);
  const { request } = createApi({ url, key });
  const path = "/v1/prompts/team%2Fp";
  for (const prompt of ["Old: {{text}}", "New: {{text}}"])
    await request("POST", `${path}/versions`, { body: { prompt } });
  await request("PUT", `${path}/labels/production`, { body: { version: 1 } });
  return { url, key, request, path, stop };
}

async function bundle(name: string) {
  const { build } = createRequire(createRequire(import.meta.url).resolve("tsup"))("esbuild");
  const stdin = { contents: `export { ${name} } from "./dist/index.js";`, resolveDir: folder };
  const options = { bundle: true, minify: true, write: false, platform: "browser", globalName: "bundled" };
  return (await build({ stdin, ...options })).outputFiles[0].text;
}

test("against the real server: rendering, a rollout, bad records, a removed label and an outage", async () => {
  const { url, key, request, path, stop } = await serve();
  const onError = vi.fn();
  const client = createClient({ url, key, refreshSeconds: 0, onError });
  const pool = ["red apple", "blue sky"].map((text) => ({ input: { text }, output: text.toUpperCase() }));
  const examples = { pool, nearest: { retriever: "lexical", count: 1 } };
  await request("POST", `${path}/versions`, { body: { prompt: { template: "{{text}}?", examples } } });
  const rollout = await request("POST", "/v1/rollouts", { body: { name: "team/p", version: 3 } });
  const seen = new Set();
  for (let at = 0; at < 40; at++) {
    const resolved = await client.resolve("team/p", { user: `u${at}` });
    const { messages } = await resolved.render({ text: "sky" });
    seen.add(`${resolved.number} ${messages.map(({ content }) => content)}`);
    const input = at === 5 ? { deep: JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`) } : {};
    client.feedback(client.record(resolved, { input }), { type: "USER_POSITIVE", score: at === 7 ? 2 : 1 });
  }
  expect([...seen].sort()).toEqual(["1 Old: sky", "3 blue sky?,BLUE SKY,sky?"]);
  await client.flush();
  expect(client.report()).toMatchObject({ written: 79, dropped: { refused: 1 } });
  expect(await request("POST", `/v1/rollouts/${rollout.id}/check`)).toMatchObject({ dropped: 1 });

  await request("PUT", `${path}/labels/3`, { body: { version: 2 } });
  const choices = [{ label: "3" }, { version: 3 }].map((choice) => client.resolve("team/p", choice));
  expect((await Promise.all(choices)).map(({ number }) => number)).toEqual([2, 3]);
  await request("DELETE", `${path}/labels/3`);
  await client.resolve("team/p", { label: "3" });
  await client.flush();
  await expect(client.resolve("team/p", { label: "3" })).rejects.toMatchObject({ code: "NOT_FOUND", status: 404 });

  await stop();
  for (const _ of [1, 2]) {
    expect(await client.resolve("team/p", { fallback: "Spare" })).toMatchObject({ number: 1 });
    await client.flush();
  }
  expect(onError.mock.lastCall).toMatchObject([{ code: "SERVER_UNREACHABLE" }]);
});

test("the built client works with only web globals, and flushes when a Node process ends", async () => {
  const { url, key, request, stop } = await serve();
  const program = `
    const client = createClient(${JSON.stringify({ url, key, flushSeconds: 60 })});
    const resolved = await client.resolve("team/p");
    const { messages } = await resolved.render({ text: typeof process });
    client.record(resolved, { output: messages[0].content });`;
  const web = { fetch, AbortController, URLSearchParams, TextEncoder, TextDecoder, crypto, console, clearTimeout };
  const handler = `(async ({ createClient }) => { ${program} await client.flush(); })(bundled)`;
  const webTimeout = (work, ms) => Number(setTimeout(work, ms));
  await runInNewContext(`${await bundle("createClient")};${handler}`, { ...web, setTimeout: webTimeout });

  const node = (script: string) =>
    promisify(execFile)(
      process.execPath,
      ["--input-type=module", "-e", `import { createClient } from "@x/client"; ${script}`],
      { cwd: folder },
    );
  expect((await node(program)).stderr).toBe("");
  const { items } = await request("GET", "/v1/executions");
  expect(items.map(({ output }) => output)).toEqual(["Old: object", "Old: undefined"]);
  await stop();
  const unsent = `createClient({ url: "${url}" }).record({ name: "p", version: "v" });`;
  expect((await node(unsent)).stderr).toContain("1 records were not sent by the exit.");
});

// This rests on the further entries of core's build, which split it into chunks.
test("a bundle of createApi leaves the rest out", async () => {
  expect((await bundle("createApi")).length).toBeLessThan(6000);
});
