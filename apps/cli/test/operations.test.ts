import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../../tooling/testing/postgres.js";
import { project } from "./cli.js";

async function setUp(answer?: Parameters<typeof project>[1]) {
  const made = await project({ "p.txt": "{{text}}", "rows.csv": "text,expected\na,b\n" }, answer);
  await made.run("commit", "p.txt");
  async function serve(port = 0) {
    const { child, finished } = made.start("serve", "--port", String(port), "--json");
    onTestFinished(() => void child.kill("SIGKILL"));
    const { url } = JSON.parse(String(await once(child.stdout as Readable, "data")));
    const post = (path: string, body: string | Buffer, headers = {}) =>
      fetch(url + path, { method: "POST", body, headers: { "content-type": "application/json", ...headers } });
    return { url, post, stop: () => child.kill("SIGTERM") && finished };
  }
  return { ...made, serve };
}

const textAt = async (url: string) => (await fetch(url)).text();

test("serve keeps its metrics over a restart, and it and a worker begin a prompt's rollbacks at 0", async () => {
  const { serve, start } = await setUp(() => "b");
  const port = await freePort();
  const first = await serve(port);
  await first.post("/v1/prompts/p/versions", JSON.stringify({ prompt: { template: "New {{text}}" } }));
  const commits = 'whetstone_version_commits_total{prompt="p"} 1';
  expect(await textAt(`${first.url}/metrics`)).toContain(commits);
  await first.stop();
  const metrics = await textAt(`${(await serve(port)).url}/metrics`);
  const noRollbacks = 'whetstone_version_rollbacks_total{prompt="p"} 0';
  expect(metrics).toContain(commits);
  expect(metrics).toContain(noRollbacks);

  const own = await freePort();
  const { child } = start("worker", "--metrics-port", String(own));
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(async () => expect(await textAt(`http://127.0.0.1:${own}/metrics`)).toContain(noRollbacks), 60_000);
});

test("serve reads uploads apart, and turns large requests away while it is full of them", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const { serve, server } = await setUp(() => released.then(() => "b"));
  const { post } = await serve();
  const upload = (name: string, text: string) =>
    post("/v1/datasets/parse", JSON.stringify({ name, content: btoa(text) })).then((reply) => reply.json());
  expect((await upload("a.csv", "text\nHello")).records).toEqual([{ text: "Hello" }]);
  expect((await upload("a.yaml", "[".repeat(2e6))).error.message).toContain("64");

  const large = gzipSync(`{"variables": {"text": "a"}}${" ".repeat(7.8e6)}`);
  const send = () => post("/v1/prompts/p/execute", large, { "content-encoding": "gzip" });
  const taken = [send(), send(), send()];
  await vi.waitFor(() => expect(server.requests).toHaveLength(3), 60_000);
  expect((await send()).status).toBe(503);
  release();
  expect((await Promise.all(taken)).map(({ status }) => status)).toEqual([200, 200, 200]);
  expect((await send()).status).toBe(200);
});

test("cache shows and clears the answers, and erase makes no store of a mistyped name", async () => {
  const { run, json, folder } = await setUp(() => "b");
  await run("eval", "p", "--data", "rows.csv");
  expect((await json("cache")).answers).toBeGreaterThan(0);
  await run("cache", "--clear");
  expect(await json("cache")).toMatchObject({ answers: 0 });
  expect((await run("feedback", "erase", "u", "--db", "typo.db")).code).not.toBe(0);
  expect(existsSync(join(folder, "typo.db"))).toBe(false);
});
