import { definePrompt, render, scriptedModel } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { optimize, prefpo } from "../../index.js";

const rows = rowsOf(tableOf(Array.from({ length: 40 }, (_, n) => ({ n }))), {
  variables: ["n"],
  answersOptional: true,
});
const prompt = definePrompt({ system: "Greet.", template: "{{n}}" });

/** The scripted task model echoes its instruction, and the scripted rewriter adds a "!" to the one that it is shown. */
async function run(verdict: (a: string, b: string) => string, criteria = "Be eager.") {
  const pairs: string[][] = [];
  const rewritten: { text: string; after?: string[]; request: string }[] = [];
  const rewriter = scriptedModel(({ messages }) => {
    const request = messages[0]?.content ?? "";
    const text = /<instruction>\n(.*)\n/.exec(request)?.[1];
    if (text)
      return `<instruction>${text}!${rewritten.push({ text, after: pairs.at(-1), request }) % 10}</instruction>`;
    const { A, B } = JSON.parse(/<data>\n(.*)/.exec(request)?.[1] ?? "");
    pairs.push([A, B]);
    return verdict(A, B);
  });
  const found = await optimize(prompt, {
    model: scriptedModel(({ messages }) => messages[0]?.content ?? ""),
    rewriter,
    train: rows.slice(0, 30),
    validation: rows.slice(30),
    optimizer: prefpo({ criteria }),
    budget: { calls: 200 },
  });
  return { ...found, pairs, rewritten };
}

test("with no labels, rewrites each loser from the judge's feedback and ends on a preferred prompt", async () => {
  const found = await run(
    (a, b) => `<feedback>More zeal.</feedback><winner>${a.length >= b.length ? "A" : "B"}</winner>`,
  );
  expect(render(found.prompt, { n: 1 })[0]?.content).toMatch(/^Greet\.!\d!/);
  expect(found.rewritten.length).toBeGreaterThan(4);
  for (const { text, after = [], request } of found.rewritten.slice(1)) {
    expect(text.length).toBe(Math.min(...after.map((output) => output.length)));
    expect(request).toMatch(/Be eager\.[\s\S]*More zeal\./);
  }
  const loserPositions = found.rewritten.slice(1).map(({ text, after }) => after?.indexOf(text));
  expect(new Set(loserPositions)).toEqual(new Set([0, 1]));
});

test.each(["A", "B"])("a judge who always says %s changes nothing", async (side) => {
  expect((await run(() => `<winner>${side}</winner>`)).prompt).toBe(prompt);
});

test("an unreadable judgement is no win", async () => {
  const found = await run(() => "A and B are both fine.");
  expect([found.prompt, found.rewritten.length]).toEqual([prompt, 1]);
  expect(found.warnings.join()).toMatch(/named no winner/);
});

test("spends nothing with neither criteria nor answers", async () => {
  const found = await run(() => "", " ");
  expect(found.calls).toBe(0);
  expect(found.warnings.join()).toMatch(/need criteria/);
});
