import { seededRandom } from "@x/core";
import { expect, test } from "vitest";
import { fieldsMatch } from "./fields.js";

const scored = async (wanted: unknown, found: unknown, scorer = fieldsMatch()) =>
  scorer({
    expected: JSON.stringify(wanted),
    output: typeof found === "string" ? found : JSON.stringify(found),
    input: {},
    columns: {},
  });

test.each<[unknown, unknown, number]>([
  [1200.5, "$1,200.50", 1],
  [1200.5, 1200.51, 0],
  ["1.10", "1.1", 0],
  [7, "007", 0],
  [2, "1 2", 0],
  ["2026-03-05", "5 March 2026", 1],
  ["2026-03-05", "March 5th, 2026", 1],
  ["2026-03-05", "05.03.2026", 1],
  ["2026-03-25", "03/25/2026", 1],
  ["2026-03-05", "03/05/2026", 0],
  ["2026-03-05", "2025-03-05", 0],
  ["2026-03-02", "2026-02-30", 0],
  ["2026-03-05T10:00:00Z", "2026-03-05T12:00+02:00", 1],
  [null, "", 1],
  [null, undefined, 1],
  [null, "none", 0],
  [0, null, 0],
  [false, null, 0],
  ["Straße", "STRASSE", 1],
  [["a", "b"], ["b", "a"], 1],
  [["a", "b"], ["a", "a", "b", "c"], 0.5],
])("a field of %j, given as %j, scores %d", async (wanted, found, score) => {
  expect((await scored({ a: wanted }, { a: found })).score).toBe(score);
});

test("each field has its score and its reason, and an invented one costs as much as a wrong one", async () => {
  const wanted = {
    vendor: "Acme",
    total: 30,
    items: [
      { sku: "a", price: 10 },
      { sku: "b", price: 20 },
    ],
  };
  const found = {
    total: 30,
    tip: 1,
    items: [
      { sku: "b", price: 21 },
      { sku: "a", price: 10 },
    ],
  };
  expect(await scored(wanted, `Here it is: ${JSON.stringify(found)}`)).toEqual({
    score: 1.75 / 4,
    scores: { vendor: 0, total: 1, items: 0.75, "items.sku": 1, "items.price": 0.5 },

    reason: 'vendor: "Acme" is missing. items.price: 21 should be 20. tip: 1 should not be there.',
  });
});

test("a tolerance holds for numbers", async () => {
  const scores = [1.01, 1.02].map(async (a) => (await scored({ a: 1 }, { a }, fieldsMatch({ tolerance: 0.01 }))).score);
  expect(await Promise.all(scores)).toEqual([1, 0]);
});

test.each(["No idea.", '{"a": 1', '{"a": 2, "a": 1}', '{"a": 1} or rather {"a": 1,', "[1]"])(
  "%s scores 0",
  async (output) => {
    expect(await scored({ a: 1 }, output)).toMatchObject({
      score: 0,
      reason: expect.stringContaining("valid JSON object"),
    });
  },
);

test("lists that are too long to pair are refused, and long ones that are nearly right are not", async () => {
  const list = (from: number) => ({ a: Array.from({ length: 1001 }, (_, at) => ({ n: from + at })) });
  await expect(scored(list(0), list(5000))).rejects.toThrow("too long to pair");
  expect((await scored(list(0), list(1))).score).toBeCloseTo(1000 / 1001, 12);
});

// The reference follows the manual's words, and tries every pairing of two lists.
const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isNothing = (value: unknown): boolean =>
  value == null || value === "" || (typeof value === "object" && Object.values(value).every(isNothing));
const spellings: unknown[][] = [
  ["red", "RED"],
  ["blue"],
  [3, "3"],
  [12.5],
  [true],
  [false],
  [0],
  ["2026-03-05", "5 March 2026"],
  ["2026-05-03"],
];

function reference(wanted: unknown, found: unknown): number {
  if (isNothing(wanted) && isNothing(found)) return 1;
  if (isNothing(found)) return 0;
  if (isMap(wanted) && isMap(found)) {
    const keys = new Set([...Object.keys(wanted), ...Object.keys(found).filter((key) => !isNothing(found[key]))]);
    return [...keys].reduce((sum, key) => sum + reference(wanted[key], found[key]), 0) / keys.size;
  }
  if (Array.isArray(wanted) && Array.isArray(found)) {
    const [a = [], b = []] = [wanted, found].map((list) => list.filter((item) => !isNothing(item)));
    const best = (at: number, free: unknown[]): number =>
      at === a.length
        ? 0
        : Math.max(
            best(at + 1, free),
            ...free.map((item, taken) => reference(a[at], item) + best(at + 1, free.toSpliced(taken, 1))),
          );
    return best(0, b) / Math.max(a.length, b.length);
  }
  return Number(spellings.some((same) => same.includes(wanted) && same.includes(found)));
}

test("it agrees with an independent reference on 1,000 generated pairs", async () => {
  const random = seededRandom("fields");
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)] as T;
  const objectOf = (depth: number) =>
    Object.fromEntries([..."abcd"].filter(() => random() < 0.7).map((key) => [key, made(depth - 1)]));
  function made(depth: number): unknown {
    const draw = depth > 0 ? random() : 1;
    if (draw < 0.25) return objectOf(depth);
    if (draw < 0.55)
      return Array.from({ length: pick([0, 1, 2, 3, 4]) }, () => (draw < 0.45 ? objectOf(depth - 1) : made(0)));
    return pick([...spellings.flat(), null, ""]);
  }
  function changed(value: unknown): unknown {
    if (random() < 0.12) return made(1);
    if (Array.isArray(value))
      return [...value.filter(() => random() < 0.9).map(changed), ...(random() < 0.2 ? [made(1)] : [])].reverse();
    if (isMap(value))
      return {
        ...(random() < 0.2 && { e: made(1) }),
        ...Object.fromEntries(Object.entries(value).map(([key, each]) => [key, changed(each)])),
      };
    return pick(spellings.find((same) => same.includes(value)) ?? [null, undefined]);
  }
  const seen = new Set<string>();
  for (let pair = 0; pair < 1000; pair++) {
    const wanted = { root: objectOf(3) };
    const found = JSON.parse(JSON.stringify({ root: changed(wanted.root) }));
    const { score } = await scored(wanted, found);
    expect(score, JSON.stringify([wanted, found])).toBeCloseTo(reference(wanted, found), 10);
    seen.add(score.toFixed(3));
  }
  expect(seen.size).toBeGreaterThan(100);
});
