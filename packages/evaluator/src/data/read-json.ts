import { WhetstoneError } from "@x/core";
import { parseJson } from "@x/formats";
import { squadRows } from "./squad.js";
import { checkRowCount, isObject, quoted, recordOf, type Table, type TableRecord, tableOfRecords } from "./table.js";

/** Reads a list of objects, or an object that holds exactly one such list. */
export function readJson(text: string, file: string): Table {
  if (isJsonLines(text)) return readLines(text, file);
  return tableIn(parseJson(text, file), file);
}

/** Many exporters write an object a line and still call the file ".json". No single JSON value starts like that. */
export function isJsonLines(text: string): boolean {
  return /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(text);
}

export function tableIn(given: unknown, file: string): Table {
  const value = squadRows(given) ?? given;
  const { list, warnings } = Array.isArray(value) ? { list: value, warnings: [] } : listInside(value, file);
  checkRowCount(list.length, file);
  const records = list.map((item, at) => recordOf(item, { file, row: at + 1 }));
  return tableOfRecords(records, file, warnings);
}

/** Reads an object a line, or a plain JSON list that was given this extension. */
export function readJsonLines(text: string, file: string): Table {
  return /^\s*\[\s*\{/.test(text) ? readJson(text, file) : readLines(text, file);
}

function readLines(text: string, file: string): Table {
  const records: TableRecord[] = [];
  let line = 0;
  for (const [, content = ""] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    // Trimming also drops the byte order marks that joining files leaves.
    const json = content.trim();
    if (json === "") continue;
    checkRowCount(records.length + 1, file);
    records.push(recordOf(parseJson(json, file, { firstLine: line }), { file, line }));
  }
  return tableOfRecords(records, file);
}

function listInside(value: unknown, file: string): { list: unknown[]; warnings: string[] } {
  const fields = isObject(value) ? Object.entries(value) : [];
  const lists = fields.filter(
    (field): field is [string, unknown[]] => Array.isArray(field[1]) && field[1].some(isObject),
  );
  const [only] = lists;
  if (!only || lists.length > 1) {
    const names = quoted(lists.map(([name]) => name));
    const problem = only ? `The file holds several lists of rows: ${names}.` : "The file holds no list of rows.";
    throw new WhetstoneError("INVALID_DATA", problem, {
      place: { file },
      hint: 'It needs just one, like [{"text": "Hello", "expected": "greeting"}].',
    });
  }
  const others = fields.map(([name]) => name).filter((name) => name !== only[0]);
  const warning = `${file}: Read the rows in ${quoted([only[0]])} and passed over ${quoted(others)}.`;
  return { list: only[1], warnings: others.length > 0 ? [warning] : [] };
}
