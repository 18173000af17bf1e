import { seededRandom } from "@x/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { race } from "./race.js";

async function run(lanes: (number | undefined)[][], calls: number, known = 0) {
  const used = lanes.map((_, at) => (at === 0 ? known : 0));
  const winner = await race([...lanes.keys()], {
    calls,
    rows: lanes[0]?.length ?? 0,
    known: (at) => used[at] ?? 0,
    async score(at, rows) {
      used[at] = Math.max(used[at] ?? 0, rows);
      return lanes[at]?.slice(0, rows) ?? [];
    },
  });
  return { winner, used, spent: used.reduce((a, b) => a + b) - known };
}

test("never spends more than its calls", async () => {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  await fc.assert(
    fc.asyncProperty(upTo(12), upTo(80), fc.nat(400), fc.nat(80), async (count, rows, calls, known) => {
      const random = seededRandom(calls);
      const lanes = Array.from({ length: count }, () => Array.from({ length: rows }, () => Math.round(random())));
      expect((await run(lanes, calls, Math.min(known, rows))).spent).toBeLessThanOrEqual(calls);
    }),
  );
});

test("drops a hopeless contestant at once, and gives a tie to the earlier", async () => {
  const { winner, used } = await run([Array(100).fill(0), Array(100).fill(1), Array(100).fill(1)], 300);
  expect({ winner, used }).toEqual({ winner: 1, used: [8, 100, 100] });
});

test("a contestant that fails on most rows cannot win on the few that it answered", async () => {
  const mostlyFailing = Array.from({ length: 40 }, (_, at) => (at % 4 ? undefined : 1));
  expect((await run([mostlyFailing, Array(40).fill(0.5)], 80)).winner).toBe(1);
});
