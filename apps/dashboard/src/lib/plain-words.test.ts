import { expect, test } from "vitest";
import { plainWords } from "./plain-words.js";

test("sentences for a terminal go, and so do the ids of versions", () => {
  const text = `"p@${"a".repeat(64)}" needs 3.5 rows. Name it with --expected. "whetstone list" shows them. Try again.`;
  expect(plainWords(text)).toBe('"p" needs 3.5 rows. Try again.');
});
