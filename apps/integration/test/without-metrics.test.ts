import { expect, test, vi } from "vitest";
import { createWhetstone } from "../src/index.js";

vi.mock("@x/metrics", () => {
  throw new Error("The metrics package was loaded.");
});

test("the facade loads no metrics of its own", async () => {
  const whetstone = await createWhetstone({ db: ":memory:" });
  expect((await whetstone.commit("p", "Hello").finally(whetstone.close)).number).toBe(1);
  await expect(import("@x/metrics")).rejects.toThrow();
});
