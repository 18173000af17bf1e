import { expect, test } from "vitest";
import { readJsonFile } from "./json.js";
import { jsonOf, jsonValuesIn } from "./reply.js";

test.each([
  [" null ", null],
  ["```json\n[1]\n```", [1]],
  ["```\ntrue\n```", true],
  ["So: [1]", undefined],
  ["```", undefined],
])("the whole of %j is %j", (reply, value) => {
  expect(jsonOf(reply)).toEqual(value);
});

test("whole values are found amid talk, and inside one that was cut off", () => {
  expect(jsonValuesIn('Use {braces}. {"a": "}"} and [{"b": 1}, {"b": ')).toEqual([{ a: "}" }, { b: 1 }]);
});

test("a value of a JSON file leads back to its line", async () => {
  const { lineOf } = await readJsonFile('{\n"a": [\n1,\n{"b": 2}]}', "f");
  expect([await lineOf(["a"]), await lineOf(["a", "1", "b"]), await lineOf(["c"])]).toEqual([2, 4, undefined]);
});
