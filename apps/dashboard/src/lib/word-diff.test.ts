import fc from "fast-check";
import { expect, test } from "vitest";
import { wordPieces } from "./word-diff.js";

test("only the words that differ are marked", () => {
  const marked = wordPieces("Be very brief, 请回答", "Be kind, 请解答").map((side) =>
    side.filter(({ changed }) => changed),
  );
  expect(marked.map((side) => side.map(({ text }) => text))).toEqual([
    ["very brief", "回"],
    ["kind", "解"],
  ]);
});

test("the pieces spell out both texts", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "\r", "😀", "ש", "\ud800") });
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(wordPieces(before, after).map((side) => side.map((piece) => piece.text).join(""))).toEqual([
        before,
        after,
      ]);
    }),
  );
});
