import { describe, expect, it } from "vitest";
import { repeat } from "../test/units.js";
import { meanInterval, wilsonInterval } from "./index.js";

describe("meanInterval", () => {
  it("is Wilson's interval on scores of 0 and 1", () => {
    expect(meanInterval(Float64Array.of(1, 0, 1, 1), { confidence: 0.9 })).toEqual(
      wilsonInterval(3, 4, { confidence: 0.9 }),
    );
  });

  it.each([1, 3, 100])("allows for unseen scores of 0 and 1 when all %d are equal", (count) => {
    const unseen = 1 - 0.025 ** (1 / count);
    expect(meanInterval(repeat(0.8, count))).toEqual([
      expect.closeTo(0.8 - 0.8 * unseen, 2),
      expect.closeTo(0.8 + 0.2 * unseen, 2),
    ]);
  });
});
