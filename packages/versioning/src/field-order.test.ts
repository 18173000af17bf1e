import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson, definePrompt, forModel, hashOf, type Prompt } from "@x/core";
import { expect, test } from "vitest";
import { tempFolder } from "../../../tooling/testing/files.js";
import {
  applyPatch,
  createPatch,
  createRegistry,
  diffPrompts,
  folderStatus,
  formatPrompt,
  mergePrompts,
  pullFolder,
  pushFolder,
  readPromptFile,
} from "./index.js";

const object = (names: string, more = {}) => ({
  type: "object",
  properties: Object.fromEntries(names.split(" ").map((name) => [name, { type: "string" }])),
  ...more,
});
const asking = (names: string, more = {}) => definePrompt({ template: "{{q}}", outputSchema: object(names, more) });
const namesIn = (prompt?: Prompt) => Object.keys(Object(prompt?.outputSchema?.properties)).join(" ");
const required = { required: ["reasoning", "answer"] };

test.each([{}, required, { required: ["answer"] }, { required: ["answer", "reasoning"] }])(
  "with %j, the order of the fields is kept, and is part of the version",
  async (more) => {
    const [a, b] = [asking("reasoning answer", more), asking("answer reasoning", more)];
    const registry = createRegistry();
    const ids = [(await registry.commit("p", a)).id, (await registry.commit("p", b)).id];
    expect(new Set(ids).size).toBe(2);
    expect(namesIn((await registry.get("p@1")).prompt)).toBe("reasoning answer");
    expect(namesIn((await registry.get("p@2")).prompt)).toBe("answer reasoning");
    expect(diffPrompts(a, b)).toMatch(/^[+-] +(answer|reasoning):$/m);
    expect(namesIn(applyPatch(a, createPatch(a, b)))).toBe("answer reasoning");
    expect(namesIn(applyPatch(b, createPatch(b, a)))).toBe("reasoning answer");
    expect(hashOf(definePrompt({ ...a, outputSchema: b.outputSchema }))).toBe(hashOf(b));
    const file = join(tempFolder({ "p.yaml": formatPrompt(a) }), "p.yaml");
    expect(hashOf(await readPromptFile(file))).toBe(hashOf(a));
  },
);

test("nested objects, tools and variants keep it, and the order of keywords does not count", () => {
  const inner = object("z __proto__ a");
  const parameters = { properties: { properties: { type: "array", items: inner } }, $defs: { d: { anyOf: [inner] } } };
  const variants = { overrides: [{ name: "o", family: "gpt", system: "S" }] };
  const prompt = definePrompt({ template: "{{q}}", tools: [{ name: "t", parameters }], variants });
  expect(forModel(prompt, "openai:gpt-4o").fieldOrder).toEqual({
    "tools/0/parameters/properties/properties/items": ["z", "__proto__", "a"],
    "tools/0/parameters/$defs/d/anyOf/0": ["z", "__proto__", "a"],
  });
  expect(JSON.stringify(prompt.tools).match(/"z".*?"__proto__".*?"a"/g)).toHaveLength(2);
});

test("a version that was stored without an order keeps its id, and has its required fields first", async () => {
  const stored = {
    syntax: "double",
    sections: [{ role: "user", content: "{{q}}" }],
    outputSchema: object("answer b c reasoning", required),
  };
  const prompt = asking("reasoning answer b c", required);
  expect(canonicalJson(prompt)).toBe(canonicalJson(stored));
  expect(namesIn(applyPatch(prompt, createPatch(prompt, prompt)))).toBe("reasoning answer b c");
});

test.each([
  ["a b", "b a", "a b", "b a"],
  ["a b", "a b", "b a", "b a"],
  ["a b c", "c a b", "a b c d", "c a b d"],
  ["a b", "z a b", "a b c", "z a b c"],
  ["b a", "b a x", "b a y", "b a x y"],
  ["a b c", "a c", "c b a", "c a"],
  ["a b c", "c a b", "b a c", undefined],
])("merging %s as %s and %s gives %s", async (base, ours, theirs, merged) => {
  const { prompt, conflicts } = await mergePrompts({ base: asking(base), ours: asking(ours), theirs: asking(theirs) });
  if (merged) expect(namesIn(prompt)).toBe(merged);
  else expect(conflicts).toMatchObject([{ kind: "order", path: "outputSchema.properties" }]);
});

const yaml = (first: string, second: string, more = "") =>
  `template: "{{q}}"\noutputSchema:\n  type: object\n${more}  properties:\n    ${first}: {type: string} # ${first}\n    ${second}: {type: string} # ${second}\n`;

test("pull reorders a file's fields with their comments, and push takes a reordered file", async () => {
  const [folder, registry] = [tempFolder({ "p.yaml": yaml("answer", "reasoning") }), createRegistry()];
  await pushFolder(registry, { folder });
  await registry.commit("p", asking("reasoning answer"));
  await pullFolder(registry, { folder });
  expect(readFileSync(join(folder, "p.yaml"), "utf8")).toBe(yaml("reasoning", "answer"));
  writeFileSync(join(folder, "p.yaml"), yaml("answer", "reasoning"));
  expect((await pushFolder(registry, { folder })).prompts).toMatchObject([{ state: "pushed" }]);
});

const listed = "  required: [reasoning, answer]\n";

/** A folder whose lock file is of a release in which the order of a file's fields did not count. */
async function syncedWithoutOrder(stored: string, file: string) {
  const [folder, registry] = [tempFolder({ "p.yaml": stored }), createRegistry()];
  await pushFolder(registry, { folder });
  const lock = join(folder, "prompts.lock");
  writeFileSync(lock, readFileSync(lock, "utf8").replace('"ordered":true,', ""));
  writeFileSync(join(folder, "p.yaml"), file);
  const run = async (sync = folderStatus) => (await sync(registry, { folder })).prompts[0]?.state;
  return { folder, registry, run };
}

test("an unchanged file whose order was lost is newer than the store, unless the store has moved on", async () => {
  const { registry, run } = await syncedWithoutOrder(yaml("answer", "reasoning"), yaml("reasoning", "answer"));
  expect(await run()).toBe("local-newer");
  await registry.commit("p", "Another {{q}}");
  expect(await run()).toBe("stored-newer");
});

test("a file that an older pull sorted is put right by pull, and not pushed", async () => {
  const [right, sorted] = [yaml("reasoning", "answer", listed), yaml("answer", "reasoning", listed)];
  const { folder, run } = await syncedWithoutOrder(right, sorted);
  expect([await run(pushFolder), await run(pullFolder)]).toEqual(["stored-newer", "pulled"]);
  expect(readFileSync(join(folder, "p.yaml"), "utf8")).toBe(right);
  writeFileSync(join(folder, "p.yaml"), sorted);
  expect(await run(pushFolder)).toBe("pushed");
});
