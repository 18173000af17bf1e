import { once } from "node:events";
import type { Readable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { project } from "./cli.js";

test("serve listens, works, heeds keys, and on a signal finishes its request and stores the record", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const { start, run, json, server } = await project(
    { "echo.txt": "{{text}}" },
    async ({ messages: [{ content }] }) => {
      if (content === "slow") await released;
      return content;
    },
  );
  await run("commit", "echo.txt", "--name", "echo");
  const { child, finished } = start("serve", "--port", "0", "--json");
  onTestFinished(() => void child.kill("SIGKILL"));
  const { url, port, keysRequired } = JSON.parse(String(await once(child.stdout as Readable, "data")));
  expect([url, keysRequired]).toEqual([`http://127.0.0.1:${port}`, false]);
  expect(await run("serve", "--port", String(port))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the port is in use"),
  });

  const key = (await run("keys", "create", "ops", "--scope", "admin")).stdout.trim();
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const call = async (path: string, body?: object) =>
    (await fetch(url + path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) })).json();
  expect((await fetch(`${url}/v1/me`)).status).toBe(401);
  const { id } = await call("/v1/runs", { kind: "evaluate", prompt: "echo", data: [{ text: "a", expected: "a" }] });
  await vi.waitFor(async () => expect((await call(`/v1/runs/${id}`)).result?.score).toBe(1), 60_000);

  const reply = call("/v1/prompts/echo/execute", { variables: { text: "slow" } });
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), 60_000);
  let log = "";
  child.stderr?.on("data", (chunk) => (log += chunk));
  child.kill("SIGTERM");
  await vi.waitFor(() => expect(log).toContain("Finishing"), 60_000);
  release();
  expect((await reply).text).toBe("slow");
  expect((await finished).code).toBe(0);
  expect(JSON.stringify(await json("feedback", "performance"))).toContain('"executions":1');

  const listed = await run("keys", "list");
  expect(listed.stdout).toMatch(/^[\da-f]{12} {2}created .* admin +ops\n$/);
  expect(await json("keys", "revoke", listed.stdout.slice(0, 12))).toHaveProperty("revokedAt");
});

test("keys refuses an unknown scope, and does not repeat a secret given for an id", async () => {
  const { run } = await project({});
  const wrong = await run("keys", "create", "app", "--scope", "write");
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining('"read"|"record"|"execute"|"admin"')]);
  const { code, stderr } = await run("keys", "revoke", "wsk_secret");
  expect([code, stderr.includes("wsk_secret")]).toEqual([2, false]);
});
