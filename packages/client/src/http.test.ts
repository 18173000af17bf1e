import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { inspect } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { createApi, createClient } from "./index.js";

async function listen(handle: RequestListener): Promise<string> {
  const server = createServer(handle);
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("a request carries the key, query and body, and a failure has the server's code, place and hint", async () => {
  const error = { code: "CONFLICT", message: "It moved.", place: { field: "expected" }, hint: "Look again." };
  const fetch = vi.fn(async () => Response.json({ error }, { status: 409 }));
  const api = createApi({ url: "http://127.0.0.1:1/base/", key: "k\n", fetch });
  const query = { search: "a&b=é", tag: ["x", "y"], cursor: undefined, archived: false };
  await expect(api.request("PUT", "/v1/x", { query, body: { version: 2 } })).rejects.toMatchObject({
    name: "WhetstoneError",
    code: "CONFLICT",
    status: 409,
    message: 'field "expected": It moved. Look again.',
  });
  expect(fetch.mock.calls[0]).toMatchObject([
    "http://127.0.0.1:1/base/v1/x?search=a%26b%3D%C3%A9&tag=x&tag=y&archived=false",
    { method: "PUT", body: '{"version":2}', headers: { authorization: "Bearer k" } },
  ]);
});

test("an address may be relative only in a page, and a path cannot change the host", async () => {
  const fetch = vi.fn(async () => new Response(null, { status: 204 }));
  expect(() => createApi({ url: "", fetch })).toThrow('field "url"');
  vi.stubGlobal("location", {});
  onTestFinished(() => void vi.unstubAllGlobals());
  const api = createApi({ url: "", fetch });
  expect(await api.request("DELETE", "/v1/x")).toBeUndefined();
  for (const path of ["//other/x", "/\\other", "@other/x"])
    await expect(api.request("GET", path)).rejects.toThrow("slash");
  expect(fetch.mock.calls.map(([url]) => url)).toEqual(["/v1/x"]);
});

test("a redirect is not followed, and the key shows in no error and no client", async () => {
  const other = vi.fn((_, response) => response.end("{}"));
  const location = await listen(other);
  const url = await listen((_, response) => response.writeHead(307, { location }).end());
  const client = createClient({ url, key: "secret-key" });
  const thrown = [await client.resolve("p").catch((error) => error)];
  for (const options of [{ url, key: "secret\nkey" }, { url: "http://me:secret@127.0.0.1:1" }]) {
    thrown.push(await (async () => createClient(options))().catch((error) => error));
  }
  expect(thrown.map(({ code }) => code)).toEqual(["SERVER_UNREACHABLE", "INVALID_ARGUMENT", "INVALID_ARGUMENT"]);
  expect(inspect([client, thrown], { depth: null, showHidden: true })).not.toContain("secret");
  expect(other).not.toHaveBeenCalled();
});

test("a body that never ends times out, and a signal cancels", async () => {
  const url = await listen((_, response) => response.write("{"));
  await expect(createApi({ url, timeoutMs: 30 }).request("GET", "/v1/x")).rejects.toThrow("within 30 ms");
  const signal = AbortSignal.timeout(10);
  await expect(createApi({ url }).request("GET", "/v1/x", { signal })).rejects.toMatchObject({ code: "CANCELLED" });
});
