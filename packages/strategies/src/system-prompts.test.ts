import { expect, test } from "vitest";
import { createSystemPrompts } from "./index.js";

test("built-in and custom roles render, and survive JSON", () => {
  const prompts = createSystemPrompts([{ role: "admin", content: "Run {product}.", version: "2" }]);
  prompts.set({ role: "__proto__", content: "Review {{what}}." });
  const copy = createSystemPrompts(JSON.stringify(prompts));
  expect(copy.list()).toEqual(prompts.list());
  expect(copy.list().map(({ builtIn }) => builtIn)).toEqual([true, true, true, true, true, false]);
  expect(copy.render("admin", { product: "{it}" })).toBe("Run {it}.");
  expect(copy.render("__proto__", { what: "leases" })).toBe("Review leases.");
  expect(copy.remove("admin")).toBe(true);
  expect(copy.get("admin")).toEqual(createSystemPrompts().get("admin"));
});

test("nothing falls back unasked", () => {
  const prompts = createSystemPrompts([{ role: "user", content: "Help with {product}." }]);
  expect(() => prompts.render("amdin")).toThrow(/no system prompt.*admin/);
  expect(prompts.render("guest", { a: 1 }, { fallback: "Hi {a}" })).toBe("Hi 1");
  expect(() => prompts.render("user")).toThrow(/"product"/);
  expect(() => createSystemPrompts("{")).toThrow(/not JSON/);
  expect(() => createSystemPrompts('[{"role":"a"}]')).toThrow(/0\.content/);
});
