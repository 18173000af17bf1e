import { WhetstoneError } from "@x/core";
import { CsvError, type Info, parse } from "csv-parse/sync";
import { type GridRow, isFilled } from "./find-header.js";

export interface CsvSource {
  readonly bytes: Buffer;
  readonly file: string;
  /** The line of the file on which `bytes` begin. */
  readonly firstLine: number;
}

const enough = Symbol("enough");

/** Gives `visit` each row that is not blank, and the byte from which to read it again, until it returns false. */
export function eachCsvRow(
  source: CsvSource,
  delimiter: string[],
  visit: (row: GridRow, start: number) => boolean,
): void {
  const { bytes, file } = source;
  // csv-parse knows only the line on which a record ends, and counts a CRLF between quotes as two.
  let line = source.firstLine;
  let start = 0;
  let afterBlank = false;
  let emptyLines = 0;
  function passEmptyLines(total: number): void {
    afterBlank ||= total > emptyLines;
    line += total - emptyLines;
    emptyLines = total;
  }
  const unclosed = (cause?: unknown) =>
    new WhetstoneError("INVALID_DATA", "A quote opens a cell in this row and does not close it.", {
      place: { file, line },
      hint: 'End the cell with a quote, and write each quote inside it twice ("").',
      cause,
    });

  function onRecord(cells: string[], { bytes: end, empty_lines }: Info): void {
    passEmptyLines(empty_lines);
    let breaks = 0;
    for (const cell of cells) {
      const inside = cell.match(/\r\n?|\n/g)?.length ?? 0;
      // With stray quotes allowed, an open one would swallow every row up to the next quote in the file.
      if (
        inside > 0 &&
        cell.startsWith('"') &&
        !bytes.subarray(start, end).includes(`"${cell.replaceAll('"', '""')}"`)
      ) {
        throw unclosed();
      }
      breaks += inside;
    }
    // Where the separator is another or none, a row of only separators comes as one cell.
    const blank = cells.length === 1 ? !/[^\s,;|]/.test(cells[0] ?? "") : !cells.some(isFilled);
    if (!blank && !visit({ cells, place: { file, line }, afterBlank }, rowStart(bytes, start))) throw enough;
    afterBlank = blank;
    line += breaks + 1;
    start = end;
  }

  try {
    parse(bytes, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record: (cells, info) => void onRecord(cells, info),
    });
  } catch (error) {
    if (error instanceof CsvError && error.code === "CSV_QUOTE_NOT_CLOSED") {
      passEmptyLines(Number(error.empty_lines));
      throw unclosed(error);
    }
    if (error !== enough) throw error;
  }
}

/** Steps over the empty lines that csv-parse skipped. */
function rowStart(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] === 0x0a || bytes[at] === 0x0d) at++;
  return at;
}
