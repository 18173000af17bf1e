import { definePrompt, scriptedModel } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { optimize } from "../optimize.js";
import { tuneContext } from "./context.js";

test("where a few validation rows cannot tell the settings apart, the training rows choose", async () => {
  const filler = "This passage is long, and says nothing at all of what was asked. ".repeat(3);
  const rows = (count: number, context: (n: number) => string[]) =>
    rowsOf(tableOf(Array.from({ length: count }, (_, n) => ({ context: context(n), expected: "found" }))), {
      variables: ["context"],
    });
  const { prompt } = await optimize(definePrompt({ template: "{{context}}", context: { maxTokens: 64 } }), {
    model: scriptedModel(({ messages }) =>
      messages.some(({ content }) => content.includes("needle")) ? "found" : "no",
    ),
    train: rows(25, (n) => [
      `${n}. ${filler}`,
      `Another text, number ${n}, runs on for quite a while before it comes to the needle.`,
    ]),
    validation: rows(7, (n) => [`Nothing in ${n}.`]),
    budget: { calls: 240 },
    optimizer: tuneContext(),
  });
  expect(prompt.context?.maxTokens).toBe(128);
});
