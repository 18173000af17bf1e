import { expect, test } from "vitest";
import { checkCitations } from "./index.js";

const sources = [
  { number: 1, id: "a.pdf" },
  { number: 2, id: "b[1].pdf", label: "b(1).pdf" },
  { number: 3, id: "c.pdf" },
];

test.each([
  ["Yes [Source 1: a.pdf, page 4] [source 2: b(1).pdf].", "1 valid,2 valid"],
  ["[Sources 1, 2 and 3]", "1 valid,2 valid,3 valid"],
  ["[Source 1: a.pdf; Source 3] (Source 2)", "1 valid,3 valid,2 valid"],
  ["[Sources 1–3]", "1 valid,2 valid,3 valid"],
  ["نعم [المصدر ٢]", "2 valid"],
  ["[Source 1: c.pdf] [Source 0]", "1 wrong-id,0 unknown-source"],
  ["[Sources 2-999999999]", "2 valid,999999999 unknown-source"],
  ["rows[1] and the [source code](a.md)", ""],
  ["Use rows[source9], grid[0][source8] or read(source7) [Source 1].", "1 valid"],
  ["Use `[source9, source8]` or `rows[source:9]` [Source 1].", "1 valid"],
  ["[Source 1]\n```js\nconst all = [Source9];\nif (source8) go();", "1 valid"],
  ['```json\n{"answer": "Yes [Source 1: a.pdf], no [Source 9]."}\n```', "1 valid,9 unknown-source"],
  [
    "So[Source 9], so[Source8] and so [source7] `[Source 1]`",
    "9 unknown-source,8 unknown-source,7 unknown-source,1 valid",
  ],
])("%s", (answer, expected) => {
  const { ok, citations } = checkCitations(answer, sources);
  expect(citations.map(({ number, status }) => `${number} ${status}`).join()).toBe(expected);
  expect(ok).toBe(expected !== "" && !expected.includes("-"));
});

test("spans and unused sources are given, and a built prompt is no list of sources", () => {
  expect(checkCitations("So [Source 2].", sources)).toMatchObject({
    citations: [{ start: 3, end: 13 }],
    unused: [1, 3],
  });
  expect(() => checkCitations("So.", { sources } as never)).toThrow("the sources of its prompt");
});
