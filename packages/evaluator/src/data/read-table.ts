import { extname } from "node:path";
import { limits, WhetstoneError } from "@x/core";
import { parseJson, parseYaml } from "@x/formats";
import { isSuite, readSuite } from "../promptfoo/read-suite.js";
import { suiteFiles } from "../promptfoo/suite-files.js";
import { flattenTests, isTest } from "../promptfoo/tests.js";
import { checkFile, readBytes, readGzip, readText } from "./read-bytes.js";
import { readCsv } from "./read-csv.js";
import { isJsonLines, readJson, readJsonLines, tableIn } from "./read-json.js";
import type { Table } from "./table.js";
import { isObject } from "./table.js";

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
  [".txt", readDelimited],
  [".json", readJsonFile],
  [".jsonl", readLines],
  [".ndjson", readLines],
  [".xlsx", readWorkbook],
  [".parquet", readColumns],
  [".gz", readPacked],
  [".yaml", readYamlFile],
  [".yml", readYamlFile],
]);

/** Reads a CSV, TSV, JSON, JSONL, XLSX, Parquet or YAML file by its extension, also after gzip. promptfoo's tests become a row each. */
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

async function readFormat(source: Source, name = source.file): Promise<Table> {
  const read = readers.get(extname(name).toLowerCase());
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

async function readColumns(source: Source): Promise<Table> {
  return (await import("./read-parquet.js")).readParquet(await readBytes(source), source.file);
}

async function readPacked(source: Source): Promise<Table> {
  return readFormat({ ...source, bytes: await readGzip(source) }, source.file.replace(/(\.gz)+$/i, ""));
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
  // A file that a configuration names may hold a single test.
  if (!isSuite(value)) return tableIn(included && isTest(value) ? [value] : value, file);
  if (included) {
    throw new WhetstoneError("INVALID_DATA", "This is a configuration, where a list of tests should be.", {
      place: { file },
    });
  }
  const readTests = (path: string) => readFormat({ file: path, wanted, included: true });
  return readSuite(value, suiteFiles(file, bytes ? undefined : readTests));
}

/** A whole promptfoo configuration: what it says, its tests, and a way to the files that it names. */
export async function readConfiguration(file: string, alsoRead: readonly string[]) {
  const config = await readYaml({ file, wanted: [], included: false });
  if (!isObject(config))
    throw new WhetstoneError("INVALID_DATA", "This is no promptfoo configuration.", { place: { file } });
  const files = suiteFiles(file, (path) => readFormat({ file: path, wanted: [], included: true }));
  return { config, files, tests: await readSuite(config, files, alsoRead) };
}

async function readYaml(source: Source): Promise<unknown> {
  return parseYaml(await readText(source, limits.yamlFileBytes), source.file);
}
