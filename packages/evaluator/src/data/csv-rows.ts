import { WhetstoneError } from "@x/core";
import { CsvError, parse } from "csv-parse/sync";
import { type GridRow, isFilled } from "./find-header.js";

export interface CsvSource {
  readonly bytes: Buffer;
  readonly file: string;
  /** The line of the file on which `bytes` begin. */
  readonly firstLine: number;
}

const enough = Symbol("enough");

/** Gives `visit` each row that is not blank, until it returns false. */
export function eachCsvRow(source: CsvSource, delimiter: string, visit: (row: GridRow) => boolean): void {
  const { bytes, file } = source;
  // csv-parse knows only the line on which a record ends, and counts a CRLF between quotes as two.
  let line = source.firstLine;
  let start = 0;
  let afterBlank = false;
  const unclosed = (cause?: unknown) =>
    new WhetstoneError("INVALID_DATA", "A quote opens a cell in this row and does not close it.", {
      place: { file, line },
      hint: 'End the cell with a quote, and write each quote inside it twice ("").',
      cause,
    });

  function onRecord(cells: string[], end: number): void {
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
    const blank = !cells.some(isFilled);
    if (!blank && !visit({ cells, place: { file, line }, afterBlank })) throw enough;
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
      on_record: (cells, info) => void onRecord(cells, info.bytes),
    });
  } catch (error) {
    if (error instanceof CsvError && error.code === "CSV_QUOTE_NOT_CLOSED") throw unclosed(error);
    if (error !== enough) throw error;
  }
}
