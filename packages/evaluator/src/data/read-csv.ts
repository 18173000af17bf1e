import { isWhetstoneError } from "@x/core";
import { type CsvSource, eachCsvRow } from "./csv-rows.js";
import { findHeader, type GridRow, headerWindow } from "./find-header.js";
import { startTable } from "./grid.js";
import { emptyFile, type Table } from "./table.js";

const delimiters = [",", ";", "\t", "|"];
/** For a file of one column, whose commas are text. Decoded text never holds this character. */
const noDelimiter = "\0";

/** Reads delimited text. The delimiter is the one that a `sep=` line names, else the one that makes the best table. */
export function readCsv(text: string, file: string, wanted: readonly string[]): Table {
  const declared = /^"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n?|\n)/i.exec(text);
  const source = { bytes: Buffer.from(text.slice(declared?.[0].length)), file, firstLine: declared ? 2 : 1 };
  const usual = /\.(tsv|tab|txt)(\.gz)?$/i.test(file) ? "\t" : ",";
  const candidates = declared?.[1] ? [declared[1]] : [...new Set([usual, ...delimiters])];
  const best = candidates
    .map((delimiter) => tryDelimiter(source, delimiter, wanted))
    .reduce((leader, other) => (outranks(other.rank, leader.rank) ? other : leader));

  // csv-parse builds an error for each row that is not as long as its first, so it starts again at the header.
  const body = { bytes: source.bytes.subarray(best.start), file, firstLine: best.line };
  let table: ReturnType<typeof startTable> | undefined;
  eachCsvRow(body, best.separators, (row) => {
    if (table) table.add(row);
    else table = startTable({ header: row, titles: best.titles, ragged: "refused" });
    return true;
  });
  if (!table) throw emptyFile(file);
  return table.finish();
}

function tryDelimiter(source: CsvSource, delimiter: string, wanted: readonly string[]) {
  const rows: (GridRow & { start: number })[] = [];
  try {
    eachCsvRow(source, [delimiter], (row, start) => rows.push({ ...row, start }) < headerWindow);
  } catch (error) {
    // Quotes that are broken for one delimiter may be sound for another. The full reading reports a real fault.
    if (!isWhetstoneError(error)) throw error;
  }
  const { at, matches } = findHeader(rows, wanted);
  const header = rows[at];
  const width = header?.cells.length ?? 0;
  const body = rows.slice(at + 1);
  const evenShare = body.filter((row) => row.cells.length === width).length / Math.max(1, body.length);
  // Under a header typed as "a, b", the space belongs to the separator.
  const spaced = header?.cells[1]?.startsWith(" ");
  return {
    separators: width === 1 ? [noDelimiter] : spaced ? [`${delimiter} `, delimiter] : [delimiter],
    titles: rows.slice(0, at),
    start: header?.start ?? 0,
    line: header?.place.line ?? source.firstLine,
    rank: [matches, Number(width > 1), evenShare, -at, width],
  };
}

function outranks(rank: readonly number[], other: readonly number[]): boolean {
  return (rank.map((value, at) => value - (other[at] ?? 0)).find(Boolean) ?? 0) > 0;
}
