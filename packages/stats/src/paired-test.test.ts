import { seededRandom } from "@x/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { repeat, rows } from "../test/units.js";
import { type PairedUnit, pairedTest } from "./index.js";

const anyUnits = fc.array(
  fc
    .tuple(
      fc.oneof(fc.constantFrom(-1, 0, 1), fc.double({ min: -1, max: 1, noNaN: true })),
      fc.constantFrom(1, 1, 1, 2, 7, 5000),
    )
    .map(([share, size]) => ({ difference: share * size, size })),
  { minLength: 1, maxLength: 40 },
);
const anyAlpha = fc.constantFrom(0.45, 0.025, 1e-4, 1e-12);

function shareProven(runs: number, size: number, draw: (uniform: number) => number): number {
  const random = seededRandom(size);
  const sample = () => Array.from({ length: size }, () => ({ difference: draw(random()), size: 1 }));
  return Array.from({ length: runs }, sample).filter((units) => pairedTest(units).interval[0] > 0).length / runs;
}

describe("pairedTest", () => {
  it.each([1 / 32, 0.025, 0.001])("excludes 0 exactly when McNemar's test rejects at %d", (alpha) => {
    for (let tosses = 0, ways = [1]; tosses <= 45; tosses++) {
      const rejects = (wins: number) => ways.slice(wins).reduce((sum, count) => sum + count) / 2 ** tosses <= alpha;
      for (let fixed = 0; fixed <= tosses; fixed++) {
        const [lower, upper] = pairedTest(rows(fixed, tosses - fixed, 30), { alpha }).interval;
        expect([lower > 0, upper < 0]).toEqual([rejects(fixed), rejects(tosses - fixed)]);
      }
      ways = [...ways, 0].map((count, index) => count + (ways[index - 1] ?? 0));
    }
  });

  it("gives an interval of some width around the lift, on the side of 0 that the p-value says", () => {
    fc.assert(
      fc.property(anyUnits, anyAlpha, (units, alpha) => {
        const { lift, interval, pValue } = pairedTest(units, { alpha });
        const ordered = [-1, interval[0], lift, interval[1], 1];
        expect(ordered.every((value, index) => value >= (ordered[index - 1] ?? -1))).toBe(true);
        expect(interval[1]).toBeGreaterThan(interval[0]);
        expect(pValue >= 0 && pValue <= 1).toBe(true);
        expect(interval[0] > 0).toBe(pValue <= alpha);
      }),
      { numRuns: 1000 },
    );
  });

  it("learns no more from ten copies of each row than from one", () => {
    const tenfold = ({ difference, size }: PairedUnit) => ({ difference: 10 * difference, size: 10 * size });
    fc.assert(
      fc.property(anyUnits, (units) => {
        const [once, copied] = [pairedTest(units), pairedTest(units.map(tenfold))];
        expect(copied.pValue).toBeCloseTo(once.pValue, 6);
        expect(copied.interval).toEqual(once.interval.map((end) => expect.closeTo(end, 6)));
      }),
    );
  });

  it("changes little when one row is duplicated", () => {
    const plain = pairedTest(rows(20, 8, 172));
    const duplicated = pairedTest([...rows(20, 8, 171), { difference: 0, size: 2 }]);
    expect([plain.method, duplicated.method]).toEqual(["exact-mcnemar", "gaffke-and-sign-flip"]);
    expect(duplicated.pValue / plain.pValue).toBeCloseTo(1, 1);
    expect(duplicated.interval).toEqual(plain.interval.map((end) => expect.closeTo(end, 2)));
  });

  it("allows for a few unseen changes when every row is a tie", () => {
    const unseen = 1 - 0.025 ** (1 / 100);
    expect(pairedTest(rows(0, 0, 100))).toMatchObject({
      lift: 0,
      pValue: 1,
      interval: [expect.closeTo(-unseen, 3), expect.closeTo(unseen, 3)],
    });
  });

  it("proves a small steady gain only once a rare large loss would have shown", () => {
    const steady = (count: number) => pairedTest(repeat({ difference: 0.02, size: 1 }, count)).interval[0];
    expect(steady(100)).toBeLessThan(0);
    expect(steady(200)).toBeGreaterThan(0);
  });

  it("keeps its level on skewed scores with no true lift", () => {
    expect(shareProven(1000, 50, (u) => (u < 0.02 ? -0.98 : 0.02))).toBeLessThanOrEqual(0.025);
  });

  it("proves 20% fixed and 5% broken on 200 rows more than 95% of the time", () => {
    expect(shareProven(1000, 200, (u) => (u < 0.2 ? 1 : u < 0.25 ? -1 : 0))).toBeGreaterThan(0.95);
  });

  it("approaches the normal interval on 100,000 units", () => {
    const units = Array.from({ length: 100_000 }, (_, index) => ({ difference: index / 99_999 - 0.5, size: 1 }));
    const half = 1.96 * Math.sqrt(1 / 12 / units.length);
    expect(pairedTest(units).interval).toEqual([expect.closeTo(-half, 4), expect.closeTo(half, 4)]);
  });
});
