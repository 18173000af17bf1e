import fc from "fast-check";
import { expect, it } from "vitest";
import { repeat, rows } from "../test/units.js";
import { tally } from "./gaffke.js";
import { pairedTest } from "./index.js";
import { signFlipTail } from "./sign-flip.js";

it("equals a count over every choice of signs on small whole differences", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 1, maxLength: 10 }), (differences) => {
      const totals = differences.reduce((sums, value) => sums.flatMap((sum) => [sum + value, sum - value]), [0]);
      const share = totals.filter((total) => total >= (totals[0] as number)).length / totals.length;
      expect(signFlipTail(tally(differences.map((difference) => ({ difference, size: 6 }))))).toBe(share);
    }),
  );
});

it("keeps pairedTest from taking a few large units for more than a few coin tosses", () => {
  // Eight heads in a row, and then the small units come out no worse than even, as they do half of the time.
  const units = [...repeat({ difference: 20, size: 20 }, 8), ...rows(40, 40, 120)];
  const { pValue, interval } = pairedTest(units, { alpha: 0.001 });
  expect(pValue).toBeCloseTo(2 ** -9, 5);
  expect(interval[0]).toBeLessThanOrEqual(0);
});
