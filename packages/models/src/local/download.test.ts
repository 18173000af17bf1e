import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, utimesSync } from "node:fs";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { localModel } from "./local-model.js";
import { tinyFiles } from "./test/tiny-llama.js";

const files = tinyFiles();
const weights = files["model.safetensors"] as Buffer;
const token = "hf_notARealToken";

afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop };
}

/** A mock hub that holds acme/tiny and, like the real one, sends callers to another server for the weights. */
async function mockHub() {
  const hub = {
    tokens: { hub: new Set<unknown>(), storage: new Set<unknown>() },
    sendWeights: (response: ServerResponse): unknown => response.setHeader("etag", "0".repeat(64)).end(weights),
  };
  const storage = await serve((request, response) => {
    hub.tokens.storage.add(request.headers.authorization);
    hub.sendWeights(response);
  });
  const { url, stop } = await serve((request, response) => {
    hub.tokens.hub.add(request.headers.authorization);
    const file = files[request.url?.replace("/acme/tiny/resolve/main/", "") ?? ""];
    if (file === undefined) response.writeHead(Number(request.url?.match(/status-(\d+)/)?.[1] ?? 404)).end();
    else if (file !== weights) response.end(file);
    else {
      const sha256 = createHash("sha256").update(file).digest("hex");
      response
        .writeHead(302, { location: storage.url, "x-linked-etag": `"${sha256}"`, "x-linked-size": file.length })
        .end();
    }
  });
  vi.stubEnv("HF_ENDPOINT", `${url}/`);
  vi.stubEnv("HF_TOKEN", token);
  return Object.assign(hub, { stop });
}

const leftovers = (cacheDir: string) =>
  readdirSync(join(cacheDir, "hub/acme/tiny")).filter((name) => /partial|safetensors/.test(name));

test("a model downloads with progress, shows the token to the hub alone, and then works offline", async () => {
  const hub = await mockHub();
  const [cacheDir, onProgress] = [tempFolder(), vi.fn()];
  const request = { messages: [{ role: "user", content: "a" }], settings: { maxTokens: 5 } } as const;
  const online = await localModel("acme/tiny", { cacheDir, onProgress }).generate(request);
  const whole = { model: "acme/tiny", file: "model.safetensors", done: weights.length, total: weights.length };
  for (const step of ["download", "convert"]) expect(onProgress).toHaveBeenCalledWith({ ...whole, step });
  expect(hub.tokens).toEqual({ hub: new Set([`Bearer ${token}`]), storage: new Set([undefined]) });

  hub.stop();
  onProgress.mockClear();
  vi.stubEnv("WHETSTONE_CACHE", cacheDir);
  expect(await localModel("acme/tiny", { onProgress }).generate(request)).toEqual(online);
  expect(onProgress).not.toHaveBeenCalled();
});

test.each<[string, (response: ServerResponse) => unknown]>([
  ["SHA-256", (response) => response.end(Buffer.alloc(weights.length))],
  ["bytes came", (response) => response.end(weights.subarray(1))],
  ["broke off", (response) => response.write(weights.subarray(0, 999), () => response.destroy())],
  ["web page", (response) => response.setHeader("content-type", "text/html").end("<p>Log in</p>")],
  ["HTTP 503", (response) => response.writeHead(503).end()],
])("a bad transfer (%s) leaves nothing behind, and the next call tries again", async (words, send) => {
  const [hub, cacheDir] = [await mockHub(), tempFolder()];
  const model = localModel("acme/tiny", { cacheDir });
  const sound = hub.sendWeights;
  hub.sendWeights = send;
  await expect(model.load()).rejects.toMatchObject({
    code: "MODEL_UNREACHABLE",
    message: expect.stringContaining(words),
  });
  expect(leftovers(cacheDir)).toEqual([]);
  hub.sendWeights = sound;
  await model.load();
});

test("an aborted download does not fail the call behind it", async () => {
  const [hub, controller] = [await mockHub(), new AbortController()];
  const sound = hub.sendWeights;
  hub.sendWeights = (response) => {
    hub.sendWeights = sound;
    response.write(weights.subarray(0, 999), () => controller.abort(new Error("enough")));
  };
  const model = localModel("acme/tiny", { cacheDir: tempFolder() });
  const outcomes = await Promise.allSettled([model.load(controller), model.load()]);
  expect(outcomes).toMatchObject([{ reason: { message: "enough" } }, { status: "fulfilled" }]);
});

test("loads at once share a cache, and clear out old drafts but not fresh ones", async () => {
  await mockHub();
  const cacheDir = tempFolder({ "hub/acme/tiny/.partial-old": "x", "hub/acme/tiny/.partial-fresh": "x" });
  utimesSync(join(cacheDir, "hub/acme/tiny/.partial-old"), 0, 0);
  await Promise.all([1, 2, 3].map(() => localModel("acme/tiny", { cacheDir }).load()));
  expect(leftovers(cacheDir)).toEqual([".partial-fresh", "model.safetensors"]);
});

test.each([
  ["acme/absent", token, "UNKNOWN_MODEL"],
  ["acme/status-401", "", "UNKNOWN_MODEL"],
  ["acme/status-403", token, "UNKNOWN_MODEL"],
  ["acme/status-401", token, "KEY_REFUSED"],
  ["acme/status-500", token, "MODEL_UNREACHABLE"],
  ["acme/tiny", `${token}\nmore`, "KEY_REFUSED"],
  ["../no/folder", token, "UNKNOWN_MODEL"],
  ["", token, "UNKNOWN_MODEL"],
])("%j with the token %j fails with %s and keeps the token to itself", async (name, given, code) => {
  await mockHub();
  vi.stubEnv("HF_TOKEN", given);
  const error = await localModel(name, { cacheDir: tempFolder() })
    .load()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code });
  expect(inspect(error)).not.toContain(token);
});

test("a hub that is down and a cache that cannot be written are told apart", async () => {
  (await mockHub()).stop();
  const load = (cacheDir: string) => localModel("acme/tiny", { cacheDir }).load();
  await expect(load(tempFolder())).rejects.toMatchObject({ code: "MODEL_UNREACHABLE" });
  await expect(load(join(tempFolder({ file: "" }), "file"))).rejects.toThrow("WHETSTONE_CACHE");
});
