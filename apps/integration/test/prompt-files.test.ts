import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { definePrompt, scriptedModel } from "@x/core";
import { formatTypes } from "@x/versioning";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import { createWhetstone } from "../src/index.js";

const data = Array.from({ length: 150 }, (_, at) => ({ text: `case ${at}`, expected: at % 2 ? "odd" : "even" }));

async function open(source: string) {
  // Scripted: it is right only once the prompt has the rule that it writes when asked for one.
  const model = scriptedModel(({ messages }) => {
    const last = messages.at(-1)?.content ?? "";
    if (last.includes("<instruction>")) return "<instruction>Mind the parity.</instruction>";
    return messages[0]?.content.includes("parity") ? (/[13579]$/.test(last) ? "odd" : "even") : "unsure";
  });
  const whetstone = await createWhetstone({ model, db: ":memory:" });
  onTestFinished(() => whetstone.close());
  await whetstone.commit("a", { file: join(tempFolder({ "a.prompt": source }), "a.prompt") });
  return { whetstone, model };
}

test("a dotprompt template is improved by adding to it", async () => {
  const { whetstone, model } = await open('{{role "system"}}Sort.{{role "user"}}{{#if vip}}VIP {{/if}}{{text}}');
  await expect(whetstone.improve("a", { data, optimizer: "compress" })).rejects.toThrow("cannot work on a dotprompt");
  expect(model.requests).toEqual([]);
  const { verdict, version } = await whetstone.improve("a", { data });
  expect(verdict).toBe("better");
  expect((await whetstone.compare("a", `a@${version}`, { data })).verdict).toBe("better");
  expect((await whetstone.render(`a@${version}`, { text: "x", vip: true })).at(-1)?.content).toBe("VIP x");
});

test("a dotprompt template cannot show the answer", async () => {
  const named = await open("{{#each list}}{{@root.expected}}{{/each}}{{text}}");
  await expect(named.whetstone.evaluate("a", { data })).rejects.toThrow("answer column");
  const whole = await open('{{text}} {{json this}} {{#with (lookup this "expected")}}{{this}}{{/with}}');
  await whole.whetstone.evaluate("a", { data: data.slice(0, 1) });
  expect(whole.model.requests[0]?.messages[0]?.content).toBe('case 0 {"text":"case 0"} ');
});

test("with generated types, only the wrong calls fail to compile", () => {
  const inputSchema = { type: "object", properties: { n: { type: "integer", description: "*/ oops" } } };
  const types = formatTypes([
    { name: "triage", prompt: definePrompt("{{text}} {{user.name}}"), description: "*/ export const x = ;\u2028 /*" },
    { name: 'a"\\`b/工', prompt: definePrompt({ template: "{{n}}", inputSchema }) },
    { name: "fixed", prompt: definePrompt("Hello") },
  ]);
  const good = [
    'typed.render("triage@production", { text: "a", user: { name: "b" } })',
    `typed.render(${JSON.stringify('a"\\`b/工')}, { n: 1 })`,
    'typed.render("fixed")',
    'typed.render({ file: "a.md" }, { any: 1 })',
    'loose.render("any" as string, { thing: 1 }); loose.render("any")',
  ];
  const bad = [
    'typed.render("triag", {})',
    'typed.render("triage")',
    'typed.render("triage@3", { text: "a" })',
    'typed.render("triage", { text: "a", user: { name: "b" }, txet: "c" })',
    `typed.render(${JSON.stringify('a"\\`b/工')}, { n: "1" })`,
    'typed.render("fixed", { text: "a" })',
    'typed.evaluate("triag", { data: "a.csv" })',
  ];
  const start = `import { createWhetstone } from "@x/integration"; import type { Prompts } from "./types.js"; const typed = await createWhetstone<Prompts>(); const loose = await createWhetstone();`;
  const use = join(
    tempFolder({
      "package.json": '{"type":"module"}',
      "types.ts": types,
      "use.ts": [start, ...good, ...bad].join(";\n"),
    }),
    "use.ts",
  );
  const config = fileURLToPath(new URL("../../../tooling/tsconfig.json", import.meta.url));
  const parsed = ts.getParsedCommandLineOfConfigFile(
    config,
    {},
    { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} },
  );
  const program = ts.createProgram([use], parsed?.options ?? {});
  const faultyLines = (path: string) => {
    const file = program.getSourceFile(path);
    const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return [...new Set(faults.map(({ start = 0 }) => file?.getLineAndCharacterOfPosition(start).line))];
  };
  expect(faultyLines(join(use, "../types.ts"))).toEqual([]);
  expect(faultyLines(use)).toEqual(bad.map((_, at) => 1 + good.length + at));
}, 60_000);
