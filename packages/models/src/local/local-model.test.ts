import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelRequest, StreamPart } from "@x/core";
import { afterEach, expect, test, vi } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { localModel } from "./local-model.js";
import { safetensors, tinyFiles, tinyWeights } from "./test/tiny-llama.js";

const tiny = (files = tinyFiles()) => localModel(tempFolder(files), { cacheDir: tempFolder(), threads: 1 });
const ask = (content: string, settings = {}): ModelRequest => ({
  messages: [{ role: "user", content }],
  settings: { maxTokens: 12, ...settings },
});
const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

afterEach(() => vi.unstubAllEnvs());

test("nothing is loaded before the first call, and then telemetry is off", async () => {
  const cacheDir = tempFolder();
  const model = localModel(tempFolder(tinyFiles()), { cacheDir });
  await expect(model.generate({ ...ask("a"), tools: [{ name: "t", parameters: {} }] })).rejects.toMatchObject(
    failure("INVALID_ARGUMENT", "cannot call tools"),
  );
  expect(readdirSync(cacheDir)).toEqual([]);
  vi.stubEnv("ORT_DISABLE_TELEMETRY", undefined);
  await model.load();
  expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
});

test("calls made at once answer as they do one by one", async () => {
  const model = tiny();
  const requests = ["one", "two", "one more"].map((text) => ask(text));
  const together = await Promise.all(requests.map((request) => model.generate(request)));
  expect(new Set(together.map(({ text }) => text)).size).toBe(3);
  for (const [at, request] of requests.entries()) expect(await model.generate(request)).toEqual(together[at]);
});

test("a sample depends on the seed and the sample number alone", async () => {
  const model = tiny();
  const draw = async (seed: number, sample: number) =>
    (await model.generate({ ...ask("a", { temperature: 1, seed }), sample })).text;
  const texts = [await draw(0, 0), await draw(0, 1), await draw(1, 0)];
  expect(new Set(texts).size).toBe(3);
  expect(await draw(0, 0)).toBe(texts[0]);
});

test("a stream gives the same answer, and one that is dropped or aborted frees the queue", async () => {
  const model = tiny();
  await model.stream(ask("a"))[Symbol.asyncIterator]().next();
  const controller = new AbortController();
  const aborted = async () => {
    for await (const _ of model.stream(ask("b", { maxTokens: 400 }), controller)) controller.abort(new Error("enough"));
  };
  await expect(aborted()).rejects.toThrow("enough");

  const parts: StreamPart[] = [];
  for await (const part of model.stream(ask("c"))) parts.push(part);
  const response = await model.generate(ask("c"));
  expect(parts.pop()).toEqual({ type: "finish", response });
  expect(parts.map((part) => part.type === "text" && part.text).join("")).toBe(response.text);
});

test("a call aborted in the queue rejects before its turn", async () => {
  const model = tiny();
  const controller = new AbortController();
  const [first, second] = [model.generate(ask("a")), model.generate(ask("b"), controller)];
  controller.abort(new Error("enough"));
  await expect(Promise.race([first, second])).rejects.toThrow("enough");
  expect((await first).usage?.inputTokens).toBe(4);
});

test("a folder is not written to, and a change gives a new conversion and endpoint", async () => {
  const [folder, cacheDir] = [tempFolder(tinyFiles()), tempFolder()];
  const [before, unloaded] = [localModel(folder, { cacheDir }), localModel(folder, { cacheDir })];
  const { text } = await before.generate(ask("a"));
  expect(localModel(folder, { cacheDir }).endpoint).toBe(before.endpoint);

  writeFileSync(join(folder, "model.safetensors"), safetensors(tinyWeights(2)));
  const after = localModel(folder, { cacheDir });
  expect(after.endpoint).not.toBe(before.endpoint);
  expect((await after.generate(ask("a"))).text).not.toBe(text);
  await expect(unloaded.load()).rejects.toMatchObject({ code: "CONFLICT" });
  expect(readdirSync(folder).sort()).toEqual(Object.keys(tinyFiles()).sort());
  expect(readdirSync(cacheDir, { recursive: true }).filter((name) => `${name}`.endsWith(".onnx"))).toHaveLength(1);
});

test("bad requests and settings are refused with their cause", async () => {
  const model = tiny();
  await expect(model.generate(ask("a".repeat(509)))).rejects.toMatchObject(failure("MODEL_FAILED", "has 512 tokens"));
  await expect(model.generate(ask("a".repeat(1e7)))).rejects.toMatchObject(failure("MODEL_FAILED", "characters"));
  for (const [name, value] of Object.entries({ temperature: -1, topP: 2, maxTokens: 0 })) {
    await expect(model.generate(ask("a", { [name]: value }))).rejects.toMatchObject(failure("INVALID_ARGUMENT", name));
  }
  expect((await model.generate(ask("a".repeat(508)))).usage).toEqual({ inputTokens: 511, outputTokens: 1 });
  vi.stubEnv("WHETSTONE_THREADS", "many");
  await expect(localModel(tempFolder()).load()).rejects.toMatchObject(failure("INVALID_ARGUMENT", "WHETSTONE_THREADS"));
});

const { "model.safetensors": weights = "", ...weightless } = tinyFiles();
const withWeights = (content: string | Uint8Array) => ({ ...weightless, "model.safetensors": content });
const bias = { "model.norm.bias": { shape: [1], values: Float32Array.of(1) } };

test.each([
  ["gpt2", "UNKNOWN_MODEL", tinyFiles({ model_type: "gpt2" })],
  ["rope_scaling", "UNKNOWN_MODEL", tinyFiles({ rope_scaling: { factor: 2 } })],
  ["yarn", "UNKNOWN_MODEL", tinyFiles({ rope_parameters: { rope_type: "yarn" } })],
  ["attention_bias", "UNKNOWN_MODEL", tinyFiles({ attention_bias: true })],
  ["model.norm.bias", "UNKNOWN_MODEL", withWeights(safetensors({ ...tinyWeights(), ...bias }))],
  ["sharded", "UNKNOWN_MODEL", { ...weightless, "model.safetensors.index.json": "{}" }],
  ["no model.safetensors", "UNKNOWN_MODEL", weightless],
  ["no chat template", "UNKNOWN_MODEL", { ...tinyFiles(), "tokenizer_config.json": "{}" }],
  ["hidden_size", "FILE_UNREADABLE", tinyFiles({ hidden_size: "wide" })],
  ["calls for [96,64]", "FILE_UNREADABLE", tinyFiles({ intermediate_size: 96 })],
  ["cut short", "FILE_UNREADABLE", withWeights(weights.slice(0, -10))],
  ["Git LFS", "FILE_UNREADABLE", withWeights("version 1\noid sha256:0\n")],
])("a model that cannot run is refused: %s", async (words, code, files) => {
  await expect(tiny(files).load()).rejects.toMatchObject(failure(code, words));
});

test("a missing runtime says what to install", async () => {
  vi.doMock("onnxruntime-node", () => Promise.reject(new Error("Cannot find package")));
  await expect(tiny().load()).rejects.toMatchObject(failure("RUNTIME_MISSING", "--ignore-scripts onnxruntime-node"));
  vi.doUnmock("onnxruntime-node");
});
