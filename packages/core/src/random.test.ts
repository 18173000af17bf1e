import { expect, test } from "vitest";
import { seededRandom, shuffled } from "./random.js";

test("a seed's numbers never change, since repeating a run rests on them", () => {
  const random = seededRandom(1);
  expect(Array.from({ length: 4 }, () => random() * 2 ** 32)).toEqual([1779822251, 2272078005, 2601819595, 1951595599]);
  expect(seededRandom(2)()).not.toBe(seededRandom(1)());
});

test("every order is about as likely, and the input is left alone", () => {
  const random = seededRandom("orders");
  const items = Object.freeze(["a", "b", "c"]);
  const counts = new Map<string, number>();
  for (let run = 0; run < 30_000; run++) {
    const order = shuffled(items, random).join("");
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect([...counts.keys()].sort()).toEqual(["abc", "acb", "bac", "bca", "cab", "cba"]);
  // Four standard deviations. Swapping with any position, the usual mistake, is off by 555.
  for (const count of counts.values()) expect(Math.abs(count - 5000)).toBeLessThan(260);
});
