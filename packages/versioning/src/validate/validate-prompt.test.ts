import { definePrompt } from "@x/core";
import { expect, test } from "vitest";
import { checkInput } from "./check-input.js";
import { validatePrompt } from "./validate-prompt.js";

test("errors name their fields", async () => {
  const tool = { name: "t", parameters: {} };
  const { valid, errors } = await validatePrompt({
    template: "{{a}}",
    inputSchema: { additionalProperties: false },
    outputSchema: { properties: { n: { type: "int" } } },
    tools: [tool, { ...tool, parameters: { $ref: "#/nowhere" } }],
  });
  expect(valid).toBe(false);
  expect(errors.map(({ place }) => place.field)).toEqual([
    "outputSchema.properties.n.type",
    "tools.1.name",
    "tools.1.parameters",
    "inputSchema.properties",
  ]);
  expect((await validatePrompt({ template: "a", settings: { topP: 2 } })).errors[0]?.place.field).toBe("settings.topP");
});

test("a missing description is warned of only where the details are given", async () => {
  expect(await validatePrompt("{{a}}", {})).toMatchObject({
    valid: true,
    warnings: [{ place: { field: "description" } }],
  });
  expect((await validatePrompt("{{a}}", { description: "Echoes." })).warnings).toEqual([]);
  expect((await validatePrompt("{{a}}")).warnings).toEqual([]);
});

test.each(["{b}", "{{> policy}}", "{{#if b}}", "{{first name}}", "{{b}", "{% if b %}"])(
  "%s is warned of, with its line",
  async (slip) => {
    expect(await validatePrompt(`{{a}}\n${slip}`)).toMatchObject({
      valid: true,
      warnings: [{ problem: expect.stringContaining(slip), place: { field: "sections.0.content", line: 2 } }],
    });
  },
);

test("JSON in a template is no slip, but examples and variables that stray from the schemas are", async () => {
  expect((await validatePrompt('{{ a }} {"b": {"c": 1}} {}')).warnings).toEqual([]);
  const { warnings } = await validatePrompt({
    template: "{{a}} {{b}}",
    inputSchema: { properties: { a: { type: "integer" }, c: {} } },
    outputSchema: { type: "object" },
    examples: [{ input: { a: "x", b: 1 }, output: "no" }],
  });
  const fields = ["examples.0.input.a", "examples.0.output", "inputSchema.properties", "inputSchema.properties.c"];
  expect(warnings.map(({ place }) => place.field)).toEqual(fields);
});

test.each([undefined, "https://json-schema.org/draft/2020-12/schema"])(
  "input is checked under the draft %s",
  async ($schema) => {
    const properties = { n: { type: "integer", minimum: 1 }, to: { type: "string", format: "email" } };
    const prompt = definePrompt({ template: "{{n}} {{to}}", inputSchema: { $schema, properties, required: ["n"] } });
    await checkInput(prompt, { n: "3", to: "a@example.com" });
    await expect(checkInput(prompt, { n: "0", to: "a" })).rejects.toThrow(/"n": It must be >= 1.*"to"/);
    await expect(checkInput(prompt, {})).rejects.toThrow('"n": It is required');
  },
);
