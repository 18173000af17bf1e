import fc from "fast-check";
import { expect, test } from "vitest";
import { mapConcurrent } from "./map-concurrent.js";

test("keeps the order, and runs just as many at once as it may", async () => {
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), fc.array(fc.nat()), fc.integer({ min: 1, max: 6 }), async (s, items, limit) => {
      let [running, most] = [0, 0];
      const results = mapConcurrent(items, limit, async (item, index) => {
        most = Math.max(most, ++running);
        await s.schedule(Promise.resolve());
        running--;
        return [index, item];
      });
      expect(await s.waitFor(results)).toEqual([...items.entries()]);
      expect(most).toBe(Math.min(limit, items.length));
    }),
  );
});

test("after a failure nothing starts, and the work under way ends first", async () => {
  const ended: number[] = [];
  const results = mapConcurrent([0, 1, 2, 3], 2, async (item) => {
    if (item === 1) throw new Error("first");
    await new Promise((resolve) => setTimeout(resolve));
    ended.push(item);
  });
  await expect(results).rejects.toThrow("first");
  expect(ended).toEqual([0]);
});

test.each([0, -1, Number.NaN])("a concurrency of %d is refused", async (concurrency) => {
  await expect(mapConcurrent([1], concurrency, async () => 1)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});
