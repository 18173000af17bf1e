import { createHash } from "node:crypto";
import { WhetstoneError } from "@x/core";
import { migrations } from "../migrations.js";
import type { Row } from "./tables.js";

/** How every export begins. The envelope has a `format` of its own; `storeFormat` says which tables the rows are of. */
export const signature = '{"whetstone":"export",';
const format = 1;

export async function* encode(entries: AsyncIterable<{ table: string; row: Row }>): AsyncGenerator<string> {
  const hash = createHash("sha256");
  let rows = 0;
  let text = `${signature}"format":${format},"storeFormat":${migrations.length}}\n`;
  for await (const entry of entries) {
    rows++;
    text += `${JSON.stringify(entry)}\n`;
    if (text.length < 2 ** 16) continue;
    hash.update(text);
    yield text;
    text = "";
  }
  yield `${text}${JSON.stringify({ end: { rows, sha256: hash.update(text).digest("hex") } })}\n`;
}

export interface Loader {
  begin(storeFormat: number): Promise<void>;
  /** Stores a row, or says what is wrong with it. */
  add(table: unknown, row: unknown): string | undefined;
}

/** Feeds a file's rows to `loader`. They can be trusted only once this has resolved. */
export async function decode(lines: AsyncIterable<string>, file: string, loader: Loader): Promise<void> {
  const hash = createHash("sha256");
  let state = "header" as "header" | "rows" | "ended";
  let [line, rows] = [0, 0];
  function refuse(problem: string): never {
    const hint = "Nothing was imported. Use a whole, unedited file from whetstone export.";
    throw new WhetstoneError("INVALID_DATA", problem, { place: { file, line }, hint });
  }

  for await (const raw of lines) {
    line++;
    // Git and editors add byte order marks, carriage returns and blank lines, which change no row.
    const text = raw.trim();
    if (text === "") continue;
    if (state === "ended") refuse("There is text after the export's last line.");
    const value = parse(text);
    if (state === "header") {
      const known = value?.whetstone === "export" && isFormat(value.format);
      if (known) refuseNewer("file format", value.format as number, format, file);
      if (!known || !isFormat(value.storeFormat)) refuse("This is not a Whetstone export.");
      refuseNewer("store format", value.storeFormat, migrations.length, file);
      await loader.begin(value.storeFormat);
      state = "rows";
    } else if (!value) {
      refuse("This line is not a JSON object: the file was cut short or edited.");
    } else if (value.end) {
      const end = Object(value.end);
      if (end.rows !== rows) refuse(`The export had ${end.rows} rows, and this file has ${rows}.`);
      if (end.sha256 !== hash.digest("hex")) refuse("The file does not match its checksum: it was edited or damaged.");
      state = "ended";
      continue;
    } else {
      const problem = loader.add(value.table, value.row);
      if (problem) refuse(problem);
      rows++;
    }
    hash.update(`${text}\n`);
  }
  if (state === "header") refuse("The file is empty.");
  if (state === "rows") refuse("The file was cut short: its last line, with the checksum, is missing.");
}

const isFormat = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 1;

function refuseNewer(what: string, found: number, known: number, file: string): void {
  if (found <= known) return;
  const problem = `This export has ${what} ${found}, and this release of Whetstone reads up to ${known}.`;
  throw new WhetstoneError("STORE_TOO_NEW", problem, {
    place: { file },
    hint: "Upgrade Whetstone. Nothing was imported.",
  });
}

function parse(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
