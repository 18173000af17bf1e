import { extname } from "node:path";
import { limits, WhetstoneError } from "@x/core";
import { parseJson, parseYaml } from "@x/formats";
import { isSuite, readSuite } from "../promptfoo/read-suite.js";
import { flattenTests } from "../promptfoo/tests.js";
import { checkFile, readBytes, readText } from "./read-bytes.js";
import { readCsv } from "./read-csv.js";
import { isJsonLines, readJson, readJsonLines, tableIn } from "./read-json.js";
import type { Table } from "./table.js";

export interface ReadTableOptions {
  /** The names that will be looked for. They help to find the header, delimiter and sheet, and may be absent. */
  readonly columns?: readonly string[];
}

interface Source {
  readonly file: string;
  readonly wanted: readonly string[];
  /** A configuration named this file. It may name no other, which rules out a loop. */
  readonly included: boolean;
  /** The file's contents, where `file` is only a name. Nothing is then read from the disk. */
  readonly bytes?: Uint8Array;
}

const readers = new Map<string, (source: Source) => Promise<Table>>([
  [".csv", readDelimited],
  [".tsv", readDelimited],
  [".json", readJsonFile],
  [".jsonl", readLines],
  [".ndjson", readLines],
  [".xlsx", readWorkbook],
  [".yaml", readYamlFile],
  [".yml", readYamlFile],
]);

/** Reads a CSV, TSV, JSON, JSONL, XLSX or YAML file, by its extension. promptfoo's tests become a row each. */
export async function readTable(path: string, { columns = [] }: ReadTableOptions = {}): Promise<Table> {
  return flattenTests(await readFormat({ file: path, wanted: columns, included: false }));
}

/** As `readTable`, from a file's contents. `name` gives the format. It opens no file, whatever the contents name. */
export async function parseTable(
  bytes: Uint8Array,
  name: string,
  { columns = [] }: ReadTableOptions = {},
): Promise<Table> {
  return flattenTests(await readFormat({ file: name, wanted: columns, included: false, bytes }));
}

async function readFormat(source: Source): Promise<Table> {
  const read = readers.get(extname(source.file).toLowerCase());
  if (read) return read(source);
  if (!source.bytes) await checkFile(source.file);
  throw new WhetstoneError("FILE_UNREADABLE", "The file's extension is not that of a known data format.", {
    place: { file: source.file },
    hint: `Save it as one of ${[...readers.keys()].join(", ")}.`,
  });
}

async function readDelimited(source: Source): Promise<Table> {
  return readCsv(await readText(source), source.file, source.wanted);
}

async function readLines(source: Source): Promise<Table> {
  return readJsonLines(await readText(source), source.file);
}

async function readWorkbook(source: Source): Promise<Table> {
  const bytes = await readBytes(source);
  return (await import("./xlsx/read-xlsx.js")).readXlsx(bytes, source.file, source.wanted);
}

async function readJsonFile(source: Source): Promise<Table> {
  const text = await readText(source);
  const mayBeSuite = /^\s*\{/.test(text) && /"tests"\s*:/.test(text) && !isJsonLines(text);
  return mayBeSuite ? readDocument(parseJson(text, source.file), source) : readJson(text, source.file);
}

async function readYamlFile(source: Source): Promise<Table> {
  return readDocument(await readYaml(source), source);
}

async function readDocument(value: unknown, { file, wanted, included, bytes }: Source): Promise<Table> {
  if (!isSuite(value)) return tableIn(value, file);
  if (included) {
    throw new WhetstoneError("INVALID_DATA", "This is a configuration, where a list of tests should be.", {
      place: { file },
    });
  }
  function other(path: string): Source {
    if (!bytes) return { file: path, wanted, included: true };
    throw new WhetstoneError("INVALID_DATA", "This configuration names another file, which is not at hand.", {
      place: { file },
      hint: "Send the file that holds the tests.",
    });
  }
  const readTests = (path: string) => readFormat(other(path));
  return readSuite(value, { file, readTests, readYaml: (path) => readYaml(other(path)) });
}

async function readYaml(source: Source): Promise<unknown> {
  return parseYaml(await readText(source, limits.yamlFileBytes), source.file);
}
