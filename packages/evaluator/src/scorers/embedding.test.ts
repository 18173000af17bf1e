import { expect, test } from "vitest";
import { cosineSimilarity } from "./embedding.js";

test.each([
  [[3, 4], [4, 3], 0.96],
  [[1, 2], [-2, -4], -1],
  [[0, 0], [1, 2], Number.NaN],
  [[1], [1, 2], Number.NaN],
])("the cosine of %j and %j is %d", (a, b, cosine) => {
  expect(cosineSimilarity(a, b)).toBe(cosine);
});
