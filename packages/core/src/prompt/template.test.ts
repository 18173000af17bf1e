import fc from "fast-check";
import { expect, test } from "vitest";
import { compileTemplate } from "./template.js";

const fill = (text: string, values: Record<string, unknown> = {}) => compileTemplate(text).render(values);

test("one double placeholder makes single braces plain text, unless the syntax is set", () => {
  expect(fill("{a} {b}", { a: 1, b: 2 })).toBe("1 2");
  expect(fill("{{ a }} {b}", { a: 1, b: 2 })).toBe("1 {b}");
  expect(compileTemplate("{{a}} {b}", "single").render({ a: 1, b: 2 })).toBe("{1} 2");
});

test("a value is not HTML-escaped", () => {
  expect(fill("{{a}}", { a: `<b>"R&D's"</b>` })).toBe(`<b>"R&D's"</b>`);
});

test.each(["$&", "$1 $` $$", "\\u", "C:\\users", "{#", "{% if %}"])("%s in a value is plain text", (a) => {
  expect(fill("<{{a}}>", { a })).toBe(`<${a}>`);
});

test.each(["{}", "{{}}", '{"a": {"b": 1}}', "{0}", "{ a }", "{a"])("%s is no variable", (text) => {
  expect(compileTemplate(text).variables).toEqual([]);
  expect(fill(text)).toBe(text);
});

test("nothing is computed or expanded again, in a value or in the template", () => {
  expect(fill("{{a}} {{b}} {{ 7*7 }}", { a: "{{ 7*7 }} {{b}}", b: "{{a}}" })).toBe("{{ 7*7 }} {{b}} {{a}} {{ 7*7 }}");
});

test("any text arrives whole", () => {
  fc.assert(fc.property(fc.string({ unit: "binary" }), (a) => fill("[{a}|{a}]", { a }) === `[${a}|${a}]`));
});

test("a long prompt renders", () => {
  expect(fill("word {a} ".repeat(200_000), { a: "x" })).toHaveLength(7 * 200_000);
});

test("names may be in any script, and dotted", () => {
  const values = { 質問: "a", प्रश्न: "b", user: { name: "c", id: "hidden" }, "user.id": "d" };
  expect(fill("{質問}{प्रश्न}{user.name}{user.id}", values)).toBe("abcd");
});

test("what is not text renders as JSON", () => {
  expect(fill("{a} {b} {c} {d}", { a: { x: [1] }, b: 0, c: false, d: null })).toBe('{"x":[1]} 0 false null');
  expect(() => fill("{a}", { a: () => 1 })).toThrow('field "a": This value cannot be written as JSON');
});

test("all missing variables are named, and inherited properties are no values", () => {
  expect(() => fill("{a} {b} {constructor} {a}", { b: "" })).toThrow(
    'No value was given for "a", "constructor". The values given are "b".',
  );
});
