import { definePrompt, render, scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { tableOf } from "./data/table.js";
import { evaluate } from "./evaluate.js";
import { rowsOf } from "./row.js";

test("a row's key is pinned, since the store counts looks by it", () => {
  const [row] = rowsOf(tableOf([{ Text: " Hello  World! ", Expected: 7, note: "x" }]), { variables: ["text"] });
  expect(row).toMatchObject({
    input: { text: " Hello  World! " },
    expected: "7",
    key: "d7f54e4fb4d97b407a45ce7ba369ec4cb70d15337fb33a1adfcb4f523aeb1b32",
  });
});

test("the answer column cannot be rendered, under any spelling or through a field", () => {
  const table = tableOf([{ text: "a", label: { name: "b" } }]);
  for (const variable of ["label", "Label", "label.name"]) {
    expect(() => rowsOf(table, { variables: ["text", variable], expected: "label" })).toThrow(/answer column/);
  }
});

test("every missing column is named at once", () => {
  expect(() => rowsOf(tableOf([{ a: "1" }]), { variables: ["x", "y"] })).toThrow(
    /"x".*"y".*"expected".*columns are "a"/,
  );
});

test.each([
  [{ text: "b", expected: " " }, /row 2, field "expected": The answer is blank/],
  [{ text: "", expected: "x" }, /row 2, field "text": The input is blank/],
  [{ expected: "x" }, /row 2, field "text": The value is missing/],
])("%j is refused with its place", (record, message) => {
  expect(() => rowsOf(tableOf([{ text: "a", expected: "x" }, record]), { variables: ["text"] })).toThrow(message);
});

test("a null variable is sent as it is in production", async () => {
  const [prompt, values] = [definePrompt("{{text}} Coupon: {{coupon}}"), { text: "Hi", coupon: null }];
  const model = scriptedModel(() => "x");
  const rows = rowsOf(tableOf([{ ...values, expected: "x" }]), { variables: ["text", "coupon"] });
  expect(await evaluate(prompt, { rows, model })).toMatchObject({ score: 1 });
  expect(model.requests[0]?.messages).toEqual(render(prompt, values));
});

test("null is an answer only for a scorer that needs one", () => {
  const table = tableOf([{ text: "a", expected: null }]);
  const answer = (answersOptional: boolean) => rowsOf(table, { variables: ["text"], answersOptional })[0]?.expected;
  expect([answer(false), answer(true)]).toEqual(["null", undefined]);
});
