import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startChatServer } from "../../../tooling/testing/chat-server.js";
import { hour } from "../../../tooling/testing/rollout-traffic.js";
import { shop } from "../../integration/test/shop.js";
import { project } from "./cli.js";

/** A webhook on loopback that fails once. */
async function webhook() {
  const server = await startChatServer(() => ({ status: server.requests.length === 1 ? 503 : 200 }));
  onTestFinished(() => server.close());
  return { url: `${server.url}/secret-path`, posts: () => server.requests.slice(1).map(({ body }) => body) };
}

test("a worker posts an automatic rollback and bad ratings that other processes recorded", async () => {
  const [{ run, folder }, { url, posts }] = [await project({}), await webhook()];
  const { whetstone, clock, send } = await shop({}, join(folder, "store.db"));
  clock.now = Date.now() - hour / 2;
  await send(await whetstone.startRollout("p", 2), 100, (isCandidate) => ({ success: !isCandidate, score: 0 }));

  const { code, stderr } = await run("worker", "--once", "--db", "store.db", "--alert-webhook", url);
  expect([code, stderr.includes("secret-path")]).toEqual([0, false]);
  expect(posts()).toMatchObject([
    { alert: "rollback", prompt: "p", text: expect.stringContaining("Version 2 broke a guardrail") },
    { alert: "ratings", state: "firing", value: 1, text: "Alert for p: 100% of the last 50 ratings are negative." },
  ]);
});

test("a server posts failures, and a prompt's name mentions nobody", async () => {
  const [{ start, run }, { url, posts }] = [await project({}), await webhook()];
  const { child, finished } = start("serve", "--port", "0", "--json", "--alert-webhook", url);
  onTestFinished(() => void child.kill("SIGKILL"));
  const server = JSON.parse(await new Promise<string>((resolve) => child.stdout?.once("data", resolve)));
  const executions = Array(20).fill({ name: "<!channel>", version: "v", error: "Broken." });
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ executions }),
  };
  expect((await fetch(`${server.url}/v1/records`, request)).status).toBe(200);
  child.kill("SIGTERM");
  await finished;
  expect(posts()).toMatchObject([{ alert: "failure-rate", text: expect.stringContaining("&lt;!channel&gt;: 100%") }]);
  expect(await run("worker", "--alert-webhook", "hooks.example/x")).toMatchObject({ code: 2 });
});
