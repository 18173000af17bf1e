import { limits, type Place, sourceRowOf, WhetstoneError } from "@x/core";

export interface TableRecord {
  readonly values: Record<string, unknown>;
  /** The file and line in CSV and JSONL, the row elsewhere. */
  readonly place: Place;
}

/** Rows of named values, from a file of any format or from memory. */
export interface Table {
  readonly file?: string;
  readonly columns: readonly string[];
  readonly records: readonly TableRecord[];
  /** Whatever was passed over or chosen in reading, a sentence each. */
  readonly warnings: readonly string[];
}

/** A table of plain objects. Its columns are the keys of all of them, in order of appearance. */
export function tableOf(records: readonly Record<string, unknown>[]): Table {
  if (!Array.isArray(records)) {
    throw new WhetstoneError("INVALID_DATA", `The data must be a list of objects, not ${kindOf(records)}.`);
  }
  checkRowCount(records.length);
  return tableOfRecords(Array.from(records, (value, at) => recordOf(value, { row: sourceRowOf(value) ?? at + 1 })));
}

/**
 * The column that `name` means: the one spelled just so, else the one that differs only in case, surrounding space,
 * Unicode form, or a space, hyphen or underscore for another. Throws when that fits several.
 */
export function findColumn(table: Pick<Table, "file" | "columns">, name: string): string | undefined {
  if (table.columns.includes(name)) return name;
  const key = columnKey(name);
  const found = table.columns.filter((column) => columnKey(column) === key);
  if (found.length <= 1) return found[0];
  throw new WhetstoneError("INVALID_DATA", `"${name}" could mean any of the columns ${quoted(found)}.`, {
    place: { file: table.file },
    hint: "Spell it exactly as one of them, or rename the others.",
  });
}

export function columnKey(name: string): string {
  // Going by way of upper case makes "ß" and "SS" meet.
  const folded = name.normalize("NFKC").toUpperCase().toLowerCase();
  return folded
    .replace(/[\u200b\u200e\u200f\u2060]/g, "")
    .trim()
    .replace(/[\s_\p{Pd}]/gu, "_");
}

export function tableOfRecords(records: readonly TableRecord[], file?: string, warnings: string[] = []): Table {
  if (records.length === 0) {
    throw new WhetstoneError("INVALID_DATA", "There are no rows.", {
      place: { file },
      hint: "Add one for each example.",
    });
  }
  const columns = new Set<string>();
  for (const { values } of records) for (const key of Object.keys(values)) columns.add(key);
  return { file, columns: [...columns], records, warnings };
}

export function recordOf(values: unknown, place: Place): TableRecord {
  if (isObject(values)) return { values, place };
  throw new WhetstoneError("INVALID_DATA", `A row must be an object, not ${kindOf(values)}.`, {
    place,
    hint: 'Write each like {"text": "Hello", "expected": "greeting"}.',
  });
}

export function checkRowCount(count: number, file?: string): void {
  if (count <= limits.dataRows) return;
  throw new WhetstoneError("LIMIT_EXCEEDED", `There are more than ${limits.dataRows.toLocaleString("en")} rows.`, {
    place: { file },
    hint: "Use a sample of them.",
  });
}

export function emptyFile(file: string): WhetstoneError {
  return new WhetstoneError("INVALID_DATA", "The file is empty.", {
    place: { file },
    hint: "Add a row for each example.",
  });
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Names for a message, which stays short however many and long they are. */
export function quoted(names: readonly string[]): string {
  const shown = names.slice(0, 10).map((name) => JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name));
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  return `a ${typeof value}`;
}
