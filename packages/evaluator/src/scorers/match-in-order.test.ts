import fc from "fast-check";
import { expect, test } from "vitest";
import { matchedInOrder } from "./match-in-order.js";

/** A wanted "a" fits "a1" and "a2", as a call without arguments fits any call of its tool. */
const fits = (wanted: string, item: string) => item.startsWith(wanted);

/** Tries every pairing. */
function bySearch([first, ...rest]: string[], groups: string[][]): number {
  if (first === undefined) return 0;
  const paired = groups.flatMap((group, at) =>
    group.map((item, taken) =>
      fits(first, item) ? 1 + bySearch(rest, [group.toSpliced(taken, 1), ...groups.slice(at + 1)]) : 0,
    ),
  );
  return Math.max(bySearch(rest, groups), ...paired);
}

test("order counts between groups, and not within one", () => {
  expect(matchedInOrder(["a", "b"], [["b", "a"]], fits)).toBe(2);
  expect(matchedInOrder(["a", "b"], [["b"], ["a"]], fits)).toBe(1);
  expect(matchedInOrder(["a", "a1"], [["a1", "a2"]], fits)).toBe(2);
});

test("it finds as many pairs as trying every pairing does", () => {
  const wanted = fc.array(fc.constantFrom("a", "a1", "a2", "b", "c"), { maxLength: 6 });
  const group = fc.array(fc.constantFrom("a1", "a2", "b", "c"), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(wanted, fc.array(group, { maxLength: 4 }), (calls, groups) => {
      expect(matchedInOrder(calls, groups, fits)).toBe(bySearch(calls, groups));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
