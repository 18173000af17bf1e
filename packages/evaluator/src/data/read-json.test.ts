import { isWhetstoneError } from "@x/core";
import { parseJson } from "@x/formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson, readJsonLines } from "./read-json.js";

test("JSON is placed by row and JSONL by line, whatever the extension says", () => {
  for (const read of [readJson, readJsonLines]) {
    expect(read('[\n{"a":1},\n{"a":[2]}]', "f").records[1]).toEqual({
      values: { a: [2] },
      place: { file: "f", row: 2 },
    });
    expect(read('{"a":1}\r\n\r\n{"a":2}\r\n', "f").records[1]).toEqual({
      values: { a: 2 },
      place: { file: "f", line: 3 },
    });
  }
});

test("the one list of objects inside an object is read, and the rest is named", () => {
  expect(readJson('{"tags": ["x"], "rows": [{"__proto__": 1}]}', "f")).toMatchObject({
    columns: ["__proto__"],
    warnings: ['f: Read the rows in "rows" and passed over "tags".'],
  });
});

test("a number too long for a double keeps its digits", () => {
  const parsed = parseJson('[9007199254740991, 9007199254740993, {"a": -12345678901234567890}, 1e999, 0.5]', "f");
  expect(parsed).toEqual([9007199254740991, "9007199254740993", { a: "-12345678901234567890" }, "1e999", 0.5]);
});

test("what Python writes for a missing or endless number is read", () => {
  expect(parseJson('[NaN, "NaN", Infinity, -Infinity]', "f")).toEqual([null, "NaN", "Infinity", "-Infinity"]);
});

test.each([
  ['[\n{"a": 1}\n{"a": 2}]', 'f, line 3: This is not valid JSON: it needs a comma or "]"'],
  ['[\n{"a": None}]', "f, line 2: This is not valid JSON: it needs a value"],
  ['[{"a": 1},\n]', "Remove the comma after the last item."],
  ['[\n// First\n{"a": 1}]', "Remove the comment"],
  ['[\n{"a": "C:\\data"}]', "f, line 2: This is not valid JSON: it needs a backslash written twice"],
  ['[\n{"a": 1},\n', "f, line 2: This is not valid JSON"],
  ['{"a": 1}\n{"a": 2}\n{"a": "3', "f, line 3: This is not valid JSON: it needs a closing quote"],
  ['[{"a": 1,\n"\\u0061": 2}]', 'f, line 2: The key "a" is given twice.'],
  ["[".repeat(100_000), "f, line 1: A value is nested more than 64 levels deep."],
  ['[{"a": 1}, 2]', "f, row 2: A row must be an object, not a number."],
  ['{"x": [{}], "y": [{}]}', 'f: The file holds several lists of rows: "x", "y".'],
  ['{"a": 1}', "f: The file holds no list of rows."],
  ["[]", "f: There are no rows."],
])("bad JSON %# is refused with its place", (text, message) => {
  expect(() => readJson(text, "f")).toThrow(message);
});

test("damaged JSON is judged as JSON.parse judges it", () => {
  const damage = fc.constantFrom("", ...'",:[]{}\\ \n0-.');
  fc.assert(
    fc.property(fc.json({ maxDepth: 3 }), fc.nat(), damage, (json, position, char) => {
      const at = position % json.length;
      const text = json.slice(0, at) + char + json.slice(at + 1);
      try {
        parseJson(text, "f");
      } catch (error) {
        expect(isWhetstoneError(error)).toBe(true);
        if (!String(error).includes("twice.")) expect(() => JSON.parse(text)).toThrow();
        return;
      }
      expect(() => JSON.parse(text)).not.toThrow();
    }),
    { numRuns: 1000 },
  );
});
