import dns from "node:dns";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ModelOptions } from "../options.js";
import { resolveModel } from "../resolve-model.js";
import { hello, serve } from "../test/serve.js";

const ask = async (options: ModelOptions) => (await (await resolveModel("openai:m", options)).generate(hello)).text;

/** Makes every host name stand for this computer, so that no request of these tests can leave it. */
function resolveLocally(): void {
  const lookup = (_: string, { all }: dns.LookupOptions, done: (...result: unknown[]) => void) =>
    process.nextTick(() => (all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4)));
  const spy = vi.spyOn(dns, "lookup").mockImplementation(lookup as never);
  onTestFinished(() => spy.mockRestore());
}

test.each([
  ["?api-version=2024-10-21", "key", "key"],
  ["?api-version=2024-10-21", "eyJhbGci.eyJhdWQ.c2ln", undefined],
  ["", "key", undefined],
])("with the query %j, the key %s is sent as api-key: %s", async (query, apiKey, header) => {
  const { url, requests } = await serve(() => "Hi");
  await ask({ baseUrl: url + query, apiKey, env: {} });
  expect(requests[0]?.headers["api-key"]).toBe(header);
});

test("HTTP_PROXY carries requests, bar those for NO_PROXY's hosts and this computer", async () => {
  const [server, proxy] = [await serve(() => "direct"), await serve(() => "proxied")];
  resolveLocally();
  const env = { HTTP_PROXY: `me:pw@${new URL(proxy.url).host}`, NO_PROXY: "a.test, .inside.test" };
  const at = (host: string) => server.url.replace("127.0.0.1", host);
  const answers = ["model.test", "model.inside.test", "127.0.0.1"].map((host) => ask({ baseUrl: at(host), env }));
  expect(await Promise.all(answers)).toEqual(["proxied", "direct", "direct"]);
  expect(proxy.requests).toMatchObject([
    { path: `${at("model.test")}/chat/completions`, headers: { "proxy-authorization": `Basic ${btoa("me:pw")}` } },
  ]);
});

test("HTTPS_PROXY is asked for a tunnel, sees no key, and is named when it refuses", async () => {
  const asked: string[] = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    asked.push(`${url} ${headers.authorization}`);
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  resolveLocally();
  const { port } = proxy.address() as AddressInfo;
  const env = { HTTPS_PROXY: `http://me:hunter2@127.0.0.1:${port}` };
  const error = await ask({ baseUrl: `https://model.test:${port}/v1`, apiKey: "k", env }).catch((thrown) => thrown);
  expect([error.code, asked]).toEqual(["MODEL_UNREACHABLE", [`model.test:${port} undefined`]]);
  expect(error.message).toContain("the proxy in HTTPS_PROXY");
  expect(error.message).not.toContain("hunter2");
});

test("a proxy that is no address is refused, unquoted", async () => {
  const options = { baseUrl: "https://model.test/v1", env: { https_proxy: "http://me:hunter2@" } };
  await expect(resolveModel("openai:m", options)).rejects.toThrow(
    /^https_proxy is not an http:\/\/ or https:\/\/ address/,
  );
});
