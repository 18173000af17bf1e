import { expect, test } from "vitest";
import {
  createRenderer,
  definePrompt,
  explainVariants,
  forModel,
  hashOf,
  optionalVariables,
  render,
  variablesOf,
} from "../../index.js";

const base = { system: "Base.", template: "Ask {{text}}" };
const prompt = definePrompt({
  ...base,
  variants: {
    overrides: [
      { name: "small", tier: ["mini", "7b"], system: "Small.", user: "Small {{text}}" },
      { name: "gpt", family: "gpt", system: "GPT." },
      { name: "four", family: "gpt-4", system: "Four." },
      { name: "qwen", family: "Qwen", system: "Qwen." },
      { name: "small-qwen", family: "qwen", tier: "7b", user: "{{lang}} {{text}}" },
      { name: "exact", model: "openai:gpt-5", system: "" },
    ],
    addOns: [
      { name: "refunds", when: { variable: "text", contains: ["refund"] }, content: "Policy." },
      { name: "vip", when: { variable: "vip", family: "gpt" }, role: "system", content: "VIP {{vip}}." },
    ],
  },
});
const texts = (model: string, more = {}) =>
  render(forModel(prompt, model), { text: "x", lang: "fr", ...more }).map(({ content }) => content);

test.each([
  ["anthropic:claude", "Base.", "Ask x"],
  ["openai:gemini-2", "Base.", "Ask x"],
  ["openai:phi-mini", "Small.", "Small x"],
  ["openai:gpt-4o", "GPT.", "Ask x"],
  ["openai:gpt-4-turbo", "Four.", "Ask x"],
  ["openai:gpt-4o-mini", "GPT.", "Small x"],
  ["local:Qwen/Qwen2.5-7B", "Qwen.", "fr x"],
  ["local:Qwen/Qwen3-1.7B", "Qwen.", "Ask x"],
  ["openai:gpt-5", "Ask x"],
])("%s gets each part from its narrowest match", (model, ...expected) => {
  expect(texts(model)).toEqual(expected);
});

test("add-ons follow the input and the model, and the choice can be explained", () => {
  const input = { text: "A REFUND", vip: "gold" };
  expect(texts("openai:gpt-4o", input)).toEqual(["GPT.\n\nVIP gold.", "Ask A REFUND\n\nPolicy."]);
  expect(texts("openai:gpt-5", { vip: "gold" })).toEqual(["VIP gold.", "Ask x"]);
  expect(texts("openai:gpt-4o", { vip: "FALSE" })).toEqual(["GPT.", "Ask x"]);
  expect(explainVariants(prompt, "openai:phi-mini", input)).toMatchObject({
    parts: { system: "small", user: "small", examples: null },
    addOns: [{ applied: true }, { applied: false }],
  });
  expect([variablesOf(prompt), optionalVariables(prompt)]).toEqual([["text", "lang", "vip"], ["vip"]]);
});

test("neither variants nor a strategy are ever ignored", async () => {
  expect(() => render(prompt, { text: "x" })).toThrow(/depends on the model/);
  await expect(createRenderer(prompt)).rejects.toThrow(/depends on the model/);
  const request = await (await createRenderer(prompt, { model: "openai:gpt-4o" }))({ text: "x" });
  expect(request.messages[0]?.content).toBe("GPT.");
  expect(() => render(definePrompt({ ...base, strategy: { name: "cot" } }), { text: "x" })).toThrow(/strategy "cot"/);
});

test("frozen text stays under an override, and examples imitate its user message", () => {
  const guarded = definePrompt({
    sections: [
      { role: "system", content: "Policy.", frozen: true },
      { role: "user", content: "Ask {{text}}" },
    ],
    examples: [{ input: { text: "a" }, output: "b" }],
    variants: { overrides: [{ name: "gpt", family: "gpt", system: "GPT.", user: "Q {{text}}" }] },
  });
  const messages = render(forModel(guarded, "openai:gpt-4o"), { text: "x" });
  expect(messages.map(({ content }) => content)).toEqual(["Policy.\n\nGPT.", "Q a", "b", "Q x"]);
  const overrides = [{ name: "own", model: "a:b", sections: guarded.sections.slice(1) }];
  expect(() => definePrompt({ ...guarded, variants: { overrides } })).toThrow(/lack the frozen text/);
});

test("empty variants and the strategy simple change no id", () => {
  const same = definePrompt({ ...base, variants: { overrides: [], addOns: [] }, strategy: { name: "simple" } });
  expect(hashOf(same)).toBe(hashOf(definePrompt(base)));
});

const overriding = (...overrides: object[]) => ({ variants: { overrides } });
test.each([
  [overriding({ name: "a", system: "S" }), /overrides\.0.*needs a "family"/],
  [overriding({ name: "a", tier: "mini" }), /changes nothing/],
  [
    overriding({ name: "a", tier: "mini", system: "S" }, { name: "b", tier: ["MINI"], user: "U" }),
    /same models as "a"/,
  ],
  [overriding({ name: "a", famliy: "gpt" }), /Unrecognized key: "famliy"/],
  [
    {
      ...overriding({ name: "a", tier: "mini", user: "{{other}}" }),
      examples: [{ input: { text: "a" }, output: "b" }],
    },
    /variants\.overrides\.0.*no value for "other"/,
  ],
  [{ variants: { addOns: [{ name: "a", when: { contains: "x" }, content: "C" }] } }, /names a "variable"/],
  [{ strategy: { name: "react" } }, /needs tools/],
  [{ strategy: { name: "cot", samples: 3 } }, /"samples"/],
  [{ strategy: { name: "cot" }, tools: [{ name: "a", parameters: { type: "object" } }] }, /goes with tools is "react"/],
])("refuses %j", (fields, message) => {
  expect(() => definePrompt({ ...base, ...fields } as never)).toThrow(message);
});
