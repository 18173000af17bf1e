import { expect, test } from "vitest";
import { parseYaml } from "./yaml.js";

test("an alias means the last anchor of its name before it", async () => {
  const text = "a: &x 1\nb: &y { c: *x }\nd: &x 2\ne: [*x, *y]\nf: { <<: *y, g: *x }";
  expect(await parseYaml(text)).toEqual({ a: 1, b: { c: 1 }, d: 2, e: [2, { c: 1 }], f: { c: 1, g: 2 } });
});

test.each([
  ["a: *x\nb: &x 1", "Unresolved alias"],
  ["- a: 1\n- a: 1\n  'a': 2", 'f, line 3: This is not valid YAML: the key "a" is given twice.'],
  ["- { a: 1, a: 2 }", 'the key "a" is given twice.'],
  ["- a:\u00a01\n  b: 2", "no-break spaces"],
])("%j is refused", async (text, message) => {
  await expect(parseYaml(text, "f")).rejects.toThrow(message);
});

test.each(["[", "{a: ", "- ", "? "])("a megabyte of %j is refused for its depth, near its start", async (opening) => {
  await expect(parseYaml(opening.repeat(1_000_000))).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});
