import { expect, test } from "vitest";
import { createRegistry } from "./registry.js";

/** Two prompts, whose second and third versions were each proven together on top of the ones before. */
async function twoSets() {
  const registry = createRegistry();
  const ids: Record<string, string[]> = { a: [], b: [] };
  for (const [name, own] of Object.entries(ids))
    for (const number of [1, 2, 3]) own[number] = (await registry.commit(name, `${name} ${number}`)).id;
  const id = (name: string, number: number) => ids[name]?.[number] ?? "";
  for (const to of [2, 3])
    await registry.recordSet(["a", "b"].map((name) => ({ name, from: id(name, to - 1), to: id(name, to) })));
  await registry.setLabel("a", "production", id("a", 1));
  const at = () => Promise.all(["a", "b"].map(async (name) => (await registry.get(`${name}@production`)).number));
  const set = (name: string, number: number) => registry.setLabel(name, "production", id(name, number)).then(at);
  return { registry, id, at, set };
}

test("a label takes the whole set along, forward and back, by any number of steps", async () => {
  const { registry, at, set, id } = await twoSets();
  expect([await set("a", 2), await set("b", 3)]).toEqual([
    [2, 2],
    [3, 3],
  ]);
  expect(await registry.rollback("a").then(at)).toEqual([2, 2]);
  expect(await registry.rollback("b").then(at)).toEqual([1, 1]);
  expect(await set("b", 3)).toEqual([3, 3]);
  expect(await registry.rollback("a", { to: id("a", 1) }).then(at)).toEqual([1, 1]);
  expect([await set("a", 3), await set("a", 2)]).toEqual([
    [3, 3],
    [2, 2],
  ]);
});

test("a later edit of one prompt moves alone, and is rolled back alone", async () => {
  const { registry, at, set } = await twoSets();
  await set("a", 3);
  await registry.setLabel("a", "production", (await registry.commit("a", "by hand")).id);
  expect(await at()).toEqual([4, 3]);
  expect(await registry.rollback("a").then(at)).toEqual([3, 3]);
});

test("a rollback never brings back a set that another of its prompts has left", async () => {
  const { registry, at, set } = await twoSets();
  await set("a", 2);
  await registry.setLabel("a", "production", (await registry.commit("a", "by hand")).id);
  expect(await registry.rollback("b").then(at)).toEqual([4, 1]);
  expect(await registry.rollback("a").then(at)).toEqual([1, 1]);
});

test("a rollback undoes a step back that was made by a promotion", async () => {
  const { registry, at, set } = await twoSets();
  await set("a", 2);
  await set("a", 1);
  expect(await registry.rollback("a").then(at)).toEqual([2, 2]);
  expect(await registry.rollback("b").then(at)).toEqual([1, 1]);
});

test("a member that was deleted holds nothing back", async () => {
  const { registry, id } = await twoSets();
  await registry.delete("b");
  await registry.setLabel("a", "production", id("a", 2));
  expect(await registry.setsOf("b")).toEqual([]);
  expect((await registry.get("a@production")).number).toBe(2);
});
