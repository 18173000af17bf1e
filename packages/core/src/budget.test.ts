import { expect, test } from "vitest";
import { createBudget } from "./budget.js";

test("a reservation counts until it is settled, and settles once", () => {
  const budget = createBudget({ tokens: 100 });
  const settle = budget.reserve({ tokens: 80 });
  expect(() => budget.reserve({ tokens: 21 })).toThrow("The budget of 100 tokens is used up.");
  settle({ calls: 1, tokens: 30 });
  settle({ calls: 1, tokens: 30 });
  expect(budget.spent).toEqual({ calls: 1, tokens: 30, cost: 0 });
  expect(budget.remaining).toEqual({ calls: Infinity, tokens: 70, cost: Infinity });
});

test("parent and child can each refuse, and a refusal reserves nothing", () => {
  const parent = createBudget({ calls: 3 });
  const child = createBudget({ calls: 2 }, parent);
  expect(() => child.reserve({ calls: 3 })).toThrow("2 calls");
  const release = parent.reserve({ calls: 2 });
  expect(child.remaining.calls).toBe(1);
  expect(() => child.reserve({ calls: 2 })).toThrow("3 calls");
  release({});
  child.reserve({ calls: 2 })({ calls: 2 });
  expect([child.remaining.calls, parent.remaining.calls]).toEqual([0, 1]);
});

test.each([-1, Number.NaN])("a limit of %d is refused", (calls) => {
  expect(() => createBudget({ calls })).toThrow("must be 0 or more");
});
