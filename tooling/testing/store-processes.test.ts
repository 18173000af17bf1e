import { expect, onTestFinished, test } from "vitest";
import { locations } from "./store-locations.js";
import { audit, startWriter } from "./store-writers.js";

test.each(locations)("%s: processes that race, or are killed, lose no acknowledged write", async (_, locate) => {
  const file = await locate();
  const writers = await Promise.all([20, 20, 100_000].map((count, at) => startWriter([file, `w${at}`, String(count)])));
  for (const { kill } of writers) onTestFinished(kill);
  const runs = writers.map(({ run, kill }, at) => run((count) => at === 2 && count === 100 && kill()));
  const writes = (await Promise.all(runs)).flat();
  expect(writes.length).toBeGreaterThanOrEqual(300);
  const looks = writes.flatMap(({ look }) => look ?? []);
  expect(new Set(looks).size).toBe(looks.length);
  expect(await audit(file, writes)).toEqual([]);

  const neverMade = writes.slice(0, 5).map((write) => ({ ...write, id: "0", text: "absent", look: 2 }));
  expect(await audit(file, neverMade)).toHaveLength(5);
});
