import { join } from "node:path";
import { definePrompt, type Override } from "@x/core";
import { expect, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { diffPrompts, formatPrompt, mergePrompts, readPromptFile, validatePrompt } from "./index.js";

const gpt = { name: "gpt", family: ["gpt", "o3"], system: "One.\nTwo.\nThree.", user: "Q {{text}}" };
const varied = (overrides: Override[], template = "Ask {{text}}") =>
  definePrompt({
    template,
    strategy: { name: "self_consistent", samples: 3 },
    variants: { overrides, addOns: [{ name: "vip", when: { variable: "vip", equals: true }, content: "Be warm." }] },
  });

test("variants and a strategy are written to a file and read back, and a fault has its line", async () => {
  const prompt = varied([gpt, { name: "own", model: "a:b", settings: {}, examples: { pool: [] } }]);
  const bad = "template: Hi {{text}}\nvariants:\n  overrides:\n    - name: a\n      tier: 7\n";
  const folder = tempFolder({ "a.yaml": formatPrompt(prompt), "bad.yaml": bad });
  expect(await readPromptFile(join(folder, "a.yaml"))).toEqual(prompt);
  await expect(readPromptFile(join(folder, "bad.yaml"))).rejects.toThrow(/line 5, field "variants.overrides.0.tier"/);
});

test("a diff shows the line of a variant that changed", () => {
  expect(diffPrompts(varied([gpt]), varied([{ ...gpt, system: "One.\n2.\nThree." }]))).toMatch(/- +Two\.\n\+ +2\./);
});

test("variants merge by name and by line, also across a change of syntax", async () => {
  const small = { name: "small", tier: "mini", user: "S {{text}}" };
  const { prompt } = await mergePrompts({
    base: varied([gpt]),
    ours: varied([{ ...gpt, system: "1.\nTwo.\nThree.", user: "Q {text}" }], "Ask {text}"),
    theirs: varied([{ ...gpt, system: "One.\nTwo.\n3." }, small]),
  });
  expect(prompt?.variants?.overrides).toEqual([
    { ...gpt, system: "1.\nTwo.\n3.", user: "Q {text}" },
    { ...small, user: "S {text}" },
  ]);
});

test("validation reads the text of variants", async () => {
  const { warnings } = await validatePrompt(varied([{ name: "a", family: "anthropic", user: "{text}" }]));
  expect(warnings.map(({ place }) => place.field)).toEqual([
    "variants.overrides.0.user",
    "variants.overrides.0.family",
  ]);
});
