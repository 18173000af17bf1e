import { expect, test } from "vitest";
import { canonicalJson } from "../canonical.js";
import { definePrompt } from "./define-prompt.js";

test.each([
  "Hi {name}",
  { template: "Hi {name}", examples: [], tools: [], settings: { seed: undefined } },
  { messages: [{ role: "user" as const, content: "Hi {name}", frozen: false }] },
])("every way to write one prompt has one form (%#)", (input) => {
  expect(canonicalJson(definePrompt(input))).toBe(
    '{"sections":[{"content":"Hi {name}","role":"user"}],"syntax":"single"}',
  );
});

test("one syntax holds for all sections", () => {
  expect(definePrompt({ system: "Reply as {json}", template: "{{text}}" }).syntax).toBe("double");
});

test("a prompt is a frozen copy that survives JSON", () => {
  const input = { tags: ["a"] };
  const prompt = definePrompt({ template: "{tags}", examples: [{ input, output: "x" }], settings: { temperature: 0 } });
  input.tags.push("b");
  const tags = prompt.examples?.pool[0]?.input.tags;
  expect(tags).toEqual(["a"]);
  expect(Object.isFrozen(tags)).toBe(true);
  expect(definePrompt(JSON.parse(JSON.stringify(prompt)))).toEqual(prompt);
});

test("an example keeps a value named __proto__", () => {
  const input = JSON.parse('{"__proto__": "x"}');
  const prompt = definePrompt({ template: "{__proto__}", examples: [{ input, output: "y" }] });
  expect(JSON.stringify(prompt.examples?.pool[0]?.input)).toBe('{"__proto__":"x"}');
});

const named = { role: "user", content: "a", name: "task" };
test.each([
  [" \n", "The prompt is empty."],
  [null, "expected object"],
  [{ template: "a", messages: [] }, "exactly one of"],
  [{ template: "a", temprature: 1 }, "temprature"],
  [{ template: "a", settings: { topP: 2 } }, 'field "settings.topP"'],
  [{ messages: [{ role: "robot", content: "a" }] }, 'field "messages.0.role"'],
  [{ template: "a", outputSchema: [] }, 'field "outputSchema"'],
  [{ template: "a", tools: [{ name: "t" }] }, 'field "tools.0.parameters"'],
  [{ sections: [named, named] }, 'Two sections are named "task".'],
  [{ template: "a", examples: [{ input: {}, output: "" }] }, "Examples need a last user message"],
  [{ template: "{a}", examples: [{ input: { b: 1 }, output: "" }] }, 'This example has no value for "a".'],
])("%j is refused", (input, problem) => {
  const define = () => definePrompt(input as never, { file: "p.yaml" });
  expect(define).toThrow(problem);
  expect(define).toThrow(
    expect.objectContaining({ code: "INVALID_PROMPT", message: expect.stringMatching(/^p\.yaml/) }),
  );
});
