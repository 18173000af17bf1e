import { expect, it } from "vitest";
import { alphaForLook } from "./index.js";

it("starts at 0.025 and spends just under 0.05 in all", () => {
  expect(alphaForLook(1)).toBe(0.025);
  const spent = Array.from({ length: 999 }, (_, index) => alphaForLook(index + 1)).reduce((sum, alpha) => sum + alpha);
  expect(spent).toBeCloseTo(0.05 * 0.999, 12);
});
