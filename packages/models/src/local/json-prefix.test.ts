import fc from "fast-check";
import { expect, test } from "vitest";
import { fitOf } from "./json-prefix.js";

const item = {
  type: "object",
  properties: { n: { type: "integer" }, tag: { enum: ["a", "ab"] }, note: { type: ["string", "null"] } },
  required: ["n"],
};
const schema = {
  type: "object",
  properties: { why: { type: "string" }, items: { type: "array", items: { $ref: "#/$defs/item" }, maxItems: 2 } },
  required: ["why", "items"],
  $defs: { item },
};
const listing = (items: string) => `{"why": "", "items": [${items}`;

test.each([
  ["", "open"],
  ["Sure", "wrong"],
  ['{"items"', "wrong"],
  ['{"why": "a\\u00', "open"],
  ['{"why": "a\n', "wrong"],
  ['{"why": "a"}', "wrong"],
  [listing('{"n": -'), "open"],
  [listing('{"n": 1, "note": "", "tag": "ab"'), "open"],
  [listing('{"tag"'), "wrong"],
  [listing('{"n": 1, "tag": "b'), "wrong"],
  [listing('{"n": 1.'), "wrong"],
  [listing('{"n": 1, "n'), "open"],
  [listing('{"n": 1, "n"'), "wrong"],
  [listing('{"note": null}'), "wrong"],
  [listing('{"n": 1},]'), "wrong"],
  [listing('{"n": 1}, {"n": 2}, {'), "wrong"],
  [listing('{"n": 1, "note": null}]}'), "whole"],
  [listing("]} "), "wrong"],
])("%j is %s", (text, fit) => {
  expect(fitOf(schema, text)).toBe(fit);
});

test("a comma is wrong where nothing could follow it", () => {
  expect([listing("],"), listing('{"n": 1}, {"n": 2},')].map((text) => fitOf(schema, text))).toEqual([
    "wrong",
    "wrong",
  ]);
});

test("with no schema, every start of a JSON list is open, and the list is whole", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.string(), tie("value"), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(value, fc.constantFrom(0, 2), (each, indent) => {
      const text = JSON.stringify([each], null, indent);
      expect([...text].filter((_, length) => fitOf({}, text.slice(0, length)) !== "open")).toEqual([]);
      expect(fitOf({}, text)).toBe("whole");
    }),
  );
});
