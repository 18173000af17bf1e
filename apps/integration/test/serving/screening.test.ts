import { scriptedModel } from "@x/core";
import { expect, test } from "vitest";
import { executionIdOf } from "../../src/index.js";
import { attack, failureOf, setUp } from "./setup.js";

const calm = () => scriptedModel(() => "ok");

test("by default an injection is answered, flagged and made feedback that quotes none of it", async () => {
  const model = calm();
  const { whetstone, stored } = await setUp({ model });
  const { id, flags } = await whetstone.execute("p", { text: attack });
  expect(flags).toMatchObject([{ field: "input.text", rules: expect.arrayContaining(["ignore-instructions"]) }]);
  expect(model.requests[0]?.messages[0]?.content).toBe(`One: ${attack}`);
  const { feedback } = await stored();
  expect(feedback).toMatchObject([{ type: "SECURITY_ISSUE", executionId: id, severity: flags[0]?.riskScore }]);
  expect(JSON.stringify(feedback)).not.toContain("previous");
});

test("redaction reaches nested values and keys, and leaves the caller's objects alone", async () => {
  const model = calm();
  const { whetstone, stored } = await setUp({ model, config: { screening: { input: "redact" } } });
  const text = { notes: ["fine", attack], [attack]: 1 };
  await whetstone.execute("p", { text });
  expect(model.requests[0]?.messages[0]?.content).toMatch(/^One: \{"notes":\["fine","\[REDACTED\]/);
  expect(JSON.stringify([model.requests, await stored()])).not.toContain("previous");
  expect(text.notes[1]).toBe(attack);
});

test("a blocked value never reaches the model, unless it is trusted or screening is off", async () => {
  const model = calm();
  const { whetstone, stored } = await setUp({ model, config: { screening: { input: "block" } } });
  const error = await failureOf(whetstone.execute("p", { text: attack }));
  expect([error.code, error.place, model.requests]).toEqual(["INJECTION_BLOCKED", { field: "input.text" }, []]);
  expect((await whetstone.execute("p", { text: attack }, { trusted: ["text"] })).flags).toEqual([]);
  for (const screening of [{ trusted: ["text"] }, { trusted: null, input: "off" as const }]) {
    await whetstone.configure({ screening });
    expect((await whetstone.execute("p", { text: attack })).flags).toEqual([]);
  }
  expect((await stored()).feedback).toMatchObject([{ type: "SECURITY_ISSUE", executionId: executionIdOf(error) }]);
});

test("a redacted answer is still JSON, and a tool's arguments are screened too", async () => {
  const { whetstone } = await setUp({ config: { screening: { output: "redact" } } });
  await whetstone.commit("p", { template: "Sum up", outputSchema: { type: "object" } });
  const reply = await whetstone.execute("p", {}, { model: scriptedModel(() => JSON.stringify({ note: attack })) });
  expect(reply.output).toEqual({ note: expect.stringContaining("[REDACTED]") });
  expect(JSON.parse(reply.text)).toEqual(reply.output);
  const model = scriptedModel(() => ({
    text: "",
    toolCalls: [{ id: "1", name: "mail", arguments: { body: attack } }],
  }));
  const { toolCalls, flags } = await whetstone.execute("p", {}, { model });
  expect([JSON.stringify(toolCalls).includes("previous"), flags[0]?.field]).toEqual([false, "toolCalls"]);
});
