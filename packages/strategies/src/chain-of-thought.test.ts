import { expect, test } from "vitest";
import { chainOfThought, fewShot, wrapWithReasoning, zeroShot } from "./index.js";

test("steps are numbered or labelled", () => {
  const steps = ["Read.", { label: "Check", text: "Add." }, "Say."];
  expect(chainOfThought({ steps, finalAnswer: "4" })).toBe("Step 1: Read.\nCheck: Add.\nStep 3: Say.\nFinal answer: 4");
  expect(chainOfThought({ steps, prefix: "#", delimiter: " | " })).toBe("#1: Read. | Check: Add. | #3: Say.");
  expect(chainOfThought({ steps, numbered: false })).toBe("Read.\nCheck: Add.\nSay.");
  expect(chainOfThought({ steps: ["اقرأ"], language: "ar" })).toBe("الخطوة 1: اقرأ");
  expect(() => chainOfThought({ steps: [] })).toThrow(/"steps"/);
});

test("zero-shot, few-shot and wrapping keep the question as it is", () => {
  expect(zeroShot("{a}?")).toBe("{a}?\n\nLet's think step by step.");
  expect(fewShot("2+2?", [{ question: "1+1?", steps: ["Add."], answer: "2" }])).toBe(
    "Question: 1+1?\nAnswer:\nStep 1: Add.\nFinal answer: 2\n\nQuestion: 2+2?\nAnswer:",
  );
  expect(wrapWithReasoning("Sum.", { steps: ["Add."] })).toMatch(
    /^Sum\.\n\nLet's.*\n\nStep 1: Add\.\n\n.*"Final answer:"/,
  );
});
