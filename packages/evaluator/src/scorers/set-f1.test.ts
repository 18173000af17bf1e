import { expect, test } from "vitest";
import { setF1 } from "./set-f1.js";

test.each([
  ['["a", "b"]', "B, A", 1],
  ["a, b", "- a\n- b\n- b", 1],
  ["[]", "", 1],
  ["[]", "a", 0],
  ["a, b, c", "a; d", 0.4],
  ['["1,250", "7"]', "1,250, 7", 1],
])("%s answered with %j scores %d", async (expected, output, score) => {
  expect((await setF1()({ expected, output, input: {}, columns: {} })).score).toBe(score);
});
