import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type Case, fileCase, lines, prose, sentence, times } from "./case.js";

const record = (at: number) => ({ text: sentence(at), expected: `team ${at % 7}` });
const wide = (count: number) => ({ ...record(0), ...Object.fromEntries(times(count, (at) => [`c${at}`, at])) });
const csvOf = (records: object[]) =>
  [Object.keys(records[0] ?? {}), ...records.map(Object.values)].map((cells) => cells.join(",")).join("\n");

function data(name: string, size: number, extension: string, content: (size: number) => string | Uint8Array): Case {
  return fileCase(name, size, extension, content, async () => {
    const { assertionScorer, hasAssertions, readTable, rowsOf } = await import("@x/evaluator");
    return async (path) => {
      const table = await readTable(path, { columns: ["text", "expected"] });
      if (hasAssertions(table)) await assertionScorer([table]);
      return rowsOf(table, { variables: ["text"], answersOptional: true });
    };
  });
}

function prompt(name: string, size: number, extension: string, content: (size: number) => string): Case {
  return fileCase(name, size, extension, content, promptLoader);
}

async function promptLoader() {
  const { loadPrompts } = await import("@x/versioning");
  return async (path: string) => {
    const { prompts, refused } = await loadPrompts(path);
    if (refused[0]) throw refused[0].error;
    return prompts;
  };
}

function workbook(count: number): Uint8Array {
  const { strToU8, zipSync } = createRequire(new URL("../../../packages/evaluator/", import.meta.url))("fflate");
  const link = (kind: string, target: string) => strToU8(`<Relationship Id="1" Type="x/${kind}" Target="${target}"/>`);
  const row = (cells: string[]) => `<row>${cells.map((text) => `<c t="str"><v>${text}</v></c>`).join("")}</row>`;
  const rows = [["text", "expected"], ...times(count, record).map(Object.values)].map(row);
  return zipSync({
    "_rels/.rels": link("officeDocument", "book.xml"),
    "_rels/book.xml.rels": link("worksheet", "sheet.xml"),
    "book.xml": strToU8('<sheet name="A" r:id="1"/>'),
    "sheet.xml": strToU8(`<sheet>${rows.join("")}</sheet>`),
  });
}

const test = (at: number, assertions: string) => `  - vars: { text: ${sentence(at)} }\n    assert: ${assertions}`;

export const readerCases: Case[] = [
  data("CSV, rows", 1000, ".csv", (count) => csvOf(times(count, record))),
  data(
    "CSV, characters in one cell",
    1e5,
    ".csv",
    (length) => `text,expected\n"${prose(length).replaceAll(". ", '""\n')}",a`,
  ),
  data("CSV, columns", 1000, ".csv", (count) => csvOf(times(5, () => wide(count)))),
  data(
    "CSV, columns of assertions",
    1000,
    ".csv",
    (count) => `text${times(count, (at) => `,__expected${at}`).join("")}\na${",b".repeat(count)}`,
  ),
  data("JSON, rows on one line", 1000, ".json", (count) => JSON.stringify(times(count, record))),
  data("JSONL, repeated lines", 1000, ".jsonl", (count) => lines(count, () => JSON.stringify(record(0)))),
  data("JSONL, keys of one row", 5000, ".jsonl", (count) => JSON.stringify(wide(count))),
  data("XLSX, rows", 1000, ".xlsx", workbook),
  data("YAML, keys of one row", 1000, ".yaml", (count) => `- text: a\n${lines(count, (at) => `  c${at}: ${at}`)}`),
  data(
    "promptfoo, tests that share an anchor",
    300,
    ".yaml",
    (count) => `tests:\n${lines(count, (at) => test(at, at === 0 ? "&all [{ type: contains, value: a }]" : "*all"))}`,
  ),
  prompt(
    "Markdown prompt, lines",
    5000,
    ".md",
    (count) => `---\nname: a\n---\n${lines(count, (at) => `${sentence(at)} {{v${at}}}`)}`,
  ),
  prompt("JSON prompt, sections", 1000, ".json", (count) =>
    JSON.stringify({ sections: times(count, (at) => ({ role: "user", name: `s${at}`, content: sentence(at) })) }),
  ),
  prompt(
    "YAML prompt, examples",
    200,
    ".yaml",
    (count) =>
      `template: "{{text}}"\nexamples:\n${lines(count, (at) => `  - { input: { text: ${sentence(at)} }, output: a }`)}`,
  ),
  prompt(
    "YAML file, prompts",
    500,
    ".yaml",
    (count) => `prompts:\n${lines(count, (at) => `  p${at}: ${sentence(at)}`)}`,
  ),
  prompt("dotprompt, blocks", 200, ".prompt", (count) => lines(count, (at) => `{{#if v${at}}}${sentence(at)}{{/if}}`)),
  {
    name: "folder, prompt files",
    size: 50,
    write(folder, count) {
      mkdirSync(folder);
      for (let at = 0; at < count; at++) writeFileSync(join(folder, `${at}.txt`), prose(1000));
      return folder;
    },
    load: promptLoader,
  },
  fileCase(
    "traces, lines",
    1000,
    ".jsonl",
    (count) => lines(count, (at) => JSON.stringify({ input: record(at), steps: [{ tool: "search" }] })),
    async () => {
      const [{ readTable }, { tracesOf }] = [await import("@x/evaluator"), await import("@x/optimizer")];
      return async (path) => tracesOf(await readTable(path));
    },
  ),
  fileCase(
    "prices, models",
    2000,
    ".json",
    (count) => JSON.stringify(Object.fromEntries(times(count, (at) => [`openai:${at}`, { input: 1, output: 2 }]))),
    async () => (await import("@x/models")).readPrices,
  ),
  {
    name: "import, versions",
    size: 50,
    async write(stem, count) {
      const [{ openStore }, { createRegistry }] = [await import("@x/store"), await import("@x/versioning")];
      const store = await openStore(":memory:");
      const registry = createRegistry({ store: store.prompts });
      for (let at = 0; at < count; at++) await registry.commit("triage", sentence(at));
      await store.exportTo(stem).finally(() => store.close());
      return stem;
    },
    async load() {
      const { openStore } = await import("@x/store");
      return async (path) => {
        const store = await openStore(":memory:");
        await store.importFrom(path).finally(() => store.close());
      };
    },
  },
];
