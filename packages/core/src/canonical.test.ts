import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, hashOf } from "./canonical.js";
import { definePrompt } from "./prompt/define-prompt.js";

test("a prompt's hash never changes, since stored ids rest on it", () => {
  // What sha256sum prints for {"sections":[{"content":"Café {{text}}","role":"user"}],"syntax":"double"}
  expect(hashOf(definePrompt("Café {{text}}"))).toBe(
    "db90693dff427efe9fc0d27f7f512a359c085136d0f74ab7eb370874f810183a",
  );
});

test("keys sort by code unit, and absent fields leave no trace", () => {
  expect(canonicalJson({ b: [undefined], a: undefined, B: new Date(0), 10: 1, 9: null })).toBe(
    '{"10":1,"9":null,"B":"1970-01-01T00:00:00.000Z","b":[null]}',
  );
});

test("the canonical form loses nothing, whatever the order of keys", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (value) => {
      const text = canonicalJson(Object.fromEntries(Object.entries(value).reverse()));
      expect(text).toBe(canonicalJson(value));
      expect(JSON.parse(text)).toEqual(JSON.parse(JSON.stringify(value)));
    }),
  );
});

test("a number and its text differ", () => {
  expect(hashOf(3)).not.toBe(hashOf("3"));
});

test("a BigInt keeps its digits, as text", () => {
  expect(canonicalJson({ id: 9007199254740993n })).toBe('{"id":"9007199254740993"}');
});

test("a cycle is refused", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  expect(() => canonicalJson(cycle)).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
});
