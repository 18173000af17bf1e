import { seededRandom } from "@x/core";
import { describe, expect, it } from "vitest";
import { detectableLift, pairedTest, rowsNeeded } from "./index.js";

describe("rowsNeeded", () => {
  it.each([
    { lift: 0.15, disagreement: 0.25, draw: (u: number) => (u < 0.2 ? 1 : u < 0.25 ? -1 : 0) },
    { lift: 0.05, disagreement: 0.0125, draw: (u: number) => (u < 0.5 ? 0.15 : -0.05) },
  ])("gives about 80% power for a lift of $lift", ({ draw, ...effect }) => {
    const random = seededRandom(1);
    const length = rowsNeeded(effect);
    const sample = () => Array.from({ length }, () => ({ difference: draw(random()), size: 1 }));
    const proofs = Array.from({ length: 1000 }, sample).filter((units) => pairedTest(units).interval[0] > 0).length;
    expect(proofs).toBeGreaterThan(770);
    expect(proofs).toBeLessThan(920);
  });

  it("treats a loss like a gain, and finds no number for no lift", () => {
    expect(rowsNeeded({ lift: -0.1, disagreement: 0.3 })).toBe(rowsNeeded({ lift: 0.1, disagreement: 0.3 }));
    expect(rowsNeeded({ lift: 0, disagreement: 0.3 })).toBe(Number.POSITIVE_INFINITY);
    expect(rowsNeeded({ lift: 0, disagreement: 0 })).toBe(Number.POSITIVE_INFINITY);
  });
});

describe("detectableLift", () => {
  it.each([0, 0.02, 0.4])("is the inverse of rowsNeeded at a disagreement of %d", (disagreement) => {
    const options = { disagreement, alpha: 0.001, power: 0.9 };
    const lift = detectableLift({ rows: 300, ...options });
    expect(rowsNeeded({ lift: lift * 1.000001, ...options })).toBe(300);
  });

  it.each([0, 5])("finds none on %d rows, where even a clean sweep proves nothing", (rows) => {
    expect(detectableLift({ rows, disagreement: 0.2 })).toBe(Number.POSITIVE_INFINITY);
  });
});
