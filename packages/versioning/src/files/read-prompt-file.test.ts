import { truncateSync } from "node:fs";
import { join } from "node:path";
import { definePrompt, limits, render } from "@x/core";
import { expect, test } from "vitest";
import { tempFolder } from "../../../../tooling/testing/files.js";
import { isPromptFile, readPromptFile } from "../index.js";

const read = (name: string, content: string | Uint8Array) =>
  readPromptFile(join(tempFolder({ [name]: content }), name));

const fields = { system: "Café rules.", template: "Route:\n{{text}}", settings: { maxTokens: 5 } };
const yaml = "name: triage\nsystem: Café rules.\nsettings:\n  maxTokens: 5";
const files = {
  "a.md": `---\n${yaml}\n---\n\nRoute:\n{{text}}`,
  "a.txt": `\n--- \n${yaml}\n---\nRoute:\n{{text}}`,
  "a.yaml": `${yaml}\ntemplate: |-\n  Route:\n  {{text}}`,
  "a.JSON": JSON.stringify({ description: "Routes", ...fields }, null, 2),
  "a.prompt": `# A licence\n---\nmodel: any\nconfig:\n  maxOutputTokens: 5\n---\n{{role "system"}}Café rules.{{role 'user'}}Route:\n{{text}}`,
};

test.each(Object.entries(files))("%s is the same prompt however it was saved", async (name, text) => {
  const windows = `${text}\n`.replaceAll("\n", "\r\n");
  const utf16 = Buffer.from(`\ufeff${windows}`, "utf16le");
  for (const saved of [text, `${text}\n`, windows, `\ufeff${text}`, utf16, Buffer.from(text, "latin1")]) {
    expect(await read(name, saved)).toEqual(definePrompt(fields));
  }
});

test("a Markdown fence around data is dropped, and one around text is kept", async () => {
  const fenced = (text: string) => `\`\`\`x\n${text}\n\`\`\``;
  for (const name of ["a.yaml", "a.JSON"] as const)
    expect(await read(name, fenced(files[name]))).toEqual(definePrompt(fields));
  expect(await read("a.md", fenced("{{text}}"))).toEqual(definePrompt(fenced("{{text}}")));
});

test("plain text loses one final newline and nothing else", async () => {
  expect(await read("a.txt", " a: {b}\n---\nc\n\n")).toEqual(definePrompt(" a: {b}\n---\nc\n"));
  expect(await read("a.md", "---\n---\n---\nText")).toEqual(definePrompt("---\nText"));
  expect(await read("a.yml", "template: |\n  x")).toEqual(await read("a.yml", "template: |\n  x\n"));
});

test("reads a bare list of messages, and YAML's merge keys", async () => {
  const expected = definePrompt("Hi {name}");
  expect(await read("a.json", '[{"role": "user", "content": "Hi {name}"}]')).toEqual(expected);
  expect(await read("a.yml", "- <<: {role: user}\n  content: Hi {name}")).toEqual(expected);
});

test.each(["a.txt", "a.json", "a.yaml", "a.prompt"])("a long prompt is read from %s", async (name) => {
  const template = `${"A long rule.\n".repeat(80_000)}{{text}}`;
  const prompt = await read(name, /json|yaml/.test(name) ? JSON.stringify({ template }) : template);
  expect(render(prompt, { text: "" })[0]?.content).toHaveLength(13 * 80_000);
});

test.each([
  ["a.md", "---\nname: a\nsystem: a: b\n---\nText", 3, "not valid YAML"],
  ["a.md", "---\nname: a\nText", 1, "never closed"],
  ["a.md", "---\nJust a sentence\n---\nText", 1, "has no keys"],
  ["a.md", "--\nname: a\n---\nText", 1, 'starts with "---"'],
  ["a.md", "+++\nname = 'a'\n+++\nText", 1, "Only YAML"],
  ["a.md", "---\nname: a\ntemprature: 1\n---\nText", 3, "temprature"],
  ["a.md", "---\ntemplate: a\n---\nText", 2, "given twice"],
  ["a.prompt", "---\nconfig: [\n---\nText", 2, "not valid YAML"],
  ["a.prompt", "---\nconfig:\n  maxOutputTokens: many\n---\nText", 3, "expected number"],
  ["a.yaml", "template: a\ntemplate: b", 2, "given twice"],
  ["a.yaml", "system:\u00a0a\ntemplate: b", 1, "no-break spaces"],
  ["a.yaml", "name: a\ntemplate: {{text}}", 2, "Put quotes"],
  ["a.yaml", "template: a\n---\ntemplate: b", 2, "second YAML document"],
  ["a.yaml", "template: !include b.txt", 1, "!include"],
  ["a.yaml", "template: a\nsettings:\n  seed: 1\n  top_p: 1", 4, "top_p"],
  ["a.yaml", "template: a\noutputSchema:\n  const: 12345678901234567890", 3, "Quote it"],
  ["a.yaml", "- role: user\n  content: a\n- content: b\n  role: robot", 4, "messages.1.role"],
  ["a.yaml", "Just a sentence", undefined, "neither fields"],
  ["a.json", '{\n"template": "a",\n}', 3, "not valid JSON"],
  ["a.json", '{\n"template": nope,\n"name": "a"\n}', 2, "not valid JSON"],
  ["a.json", '{\n"template": "a\\"",\n"template": "b"}', 3, "given twice"],
  ["a.json", '{\n"template": "a",\n"tmplate": "b"}', 3, "tmplate"],
  ["a.json", '{"template": "a",\n"outputSchema": {"const": 12345678901234567890}}', 2, "Quote it"],
  ["a.txt", " \n", undefined, "empty"],
])("%s holding %j is refused at line %s", async (name, text, line, words) => {
  await expect(read(name, text)).rejects.toMatchObject({
    code: "INVALID_PROMPT",
    place: { file: expect.stringContaining(name), ...(line && { line }) },
    message: expect.stringContaining(words),
  });
});

test("input past a limit is refused", async () => {
  const tooMuch = { code: "LIMIT_EXCEEDED", place: { file: expect.any(String) } };
  const file = join(tempFolder({ "a.txt": "" }), "a.txt");
  truncateSync(file, limits.promptFileBytes + 1);
  await expect(readPromptFile(file)).rejects.toMatchObject(tooMuch);
  for (const depth of [100, 10_000]) {
    const deep = `{"template": "a", "outputSchema": {"a": ${"[".repeat(depth)}${"]".repeat(depth)}}}`;
    for (const name of ["a.json", "a.yaml"]) await expect(read(name, deep)).rejects.toMatchObject(tooMuch);
  }
  await expect(read("a.yaml", "template: a\noutputSchema: &a {b: *a}")).rejects.toMatchObject(tooMuch);
});

test("says what is wrong with a path", async () => {
  const folder = tempFolder({ "a.md/b": "" });
  await expect(readPromptFile(join(folder, "a.md"))).rejects.toThrow("is a folder");
  await expect(readPromptFile(join(folder, "b.md"))).rejects.toThrow("no such file");
  await expect(readPromptFile("a.docx")).rejects.toThrow(".prompt");
  expect(["a/b.YML", "team/triage", "a.md@production"].map(isPromptFile)).toEqual([true, false, false]);
});
