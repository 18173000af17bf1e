import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { readPrices, resolveModel } from "./index.js";

const read = (content: string | Uint8Array) => readPrices(join(tempFolder({ "p.json": content }), "p.json"));
const prices = { "openai:gpt-4o": { input: 1, output: 0 } };

test("a built-in price holds only on a known server, and the user's anywhere", async () => {
  const priceOf = async (spec: string, options = {}) =>
    (await resolveModel(spec, { apiKey: "k", env: {}, ...options })).price;
  const baseUrl = "http://127.0.0.1/v1";
  expect(await priceOf("openai:gpt-4o")).toEqual({ input: 2.5, output: 10, cacheRead: 1.25 });
  expect(await priceOf("openai:gpt-4o-unknown")).toBeUndefined();
  expect(await priceOf("openai:gpt-4o", { baseUrl })).toBeUndefined();
  expect(await priceOf("openai:gpt-4o", { baseUrl, prices })).toEqual({ input: 1, output: 0 });
});

test.each(["utf8", "utf16le"] as const)("reads a table in %s with a byte order mark", async (encoding) => {
  expect(await read(Buffer.from(`\uFEFF${JSON.stringify(prices)}\r\n`, encoding))).toEqual(prices);
});

test.each([
  ["", "p.json: The price table is not JSON"],
  ["[]", "not an object"],
  ['{"gpt-4o": {"input": 1, "output": 1}}', 'field "gpt-4o"'],
  ['{"a:b": null}', 'field "a:b.input"'],
  ['{"a:b": {"input": "1", "output": 1}}', 'field "a:b.input"'],
  ['{"a:b": {"input": 1, "output": -1}}', 'field "a:b.output"'],
  ['{"a:b": {"input": 1, "output": 1, "cacheRead": "half"}}', 'field "a:b.cacheRead"'],
  ['{"a:b": {"input": 1, "output": 1, "tiers": {}}}', 'field "a:b.tiers"'],
  ['{"a:b": {"input": 1, "output": 1, "tiers": [{"input": 2, "output": 2}]}}', 'field "a:b.tiers.0.above"'],
])("refuses %j", async (content, words) => {
  await expect(read(content)).rejects.toThrow(words);
});

test("names a file that is missing", async () => {
  await expect(readPrices(join(tempFolder(), "no.json"))).rejects.toMatchObject({ code: "FILE_UNREADABLE" });
});

test("reads a table inside a Markdown fence", async () => {
  expect(await read(`\`\`\`json\n${JSON.stringify(prices)}\n\`\`\`\n`)).toEqual(prices);
});

test("reads rates for the cache and for long prompts", async () => {
  const tiers = [{ above: 1000, input: 2, output: 4 }];
  const table = { "a:b": { input: 1, output: 2, cacheRead: 0.1, cacheWrite: 1.25, tiers } };
  expect(await read(JSON.stringify(table))).toEqual(table);
});
