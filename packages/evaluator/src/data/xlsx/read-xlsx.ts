import { findHeader, type GridRow, headerWindow } from "../find-header.js";
import { startTable } from "../grid.js";
import { emptyFile, quoted, type Table } from "../table.js";
import { openArchive } from "./archive.js";
import { readSheet } from "./sheet.js";
import { readWorkbook } from "./workbook.js";

/** Reads the sheet that has most of the wanted columns; among equals, the first that is visible and has rows. */
export function readXlsx(bytes: Uint8Array, file: string, wanted: readonly string[]): Table {
  const archive = openArchive(bytes, file);
  const workbook = readWorkbook(archive);
  const sheets = workbook.sheets
    .map((sheet) => {
      const { rows, warnings } = readSheet(archive, workbook, sheet);
      const { at, matches } = findHeader(rows.slice(0, headerWindow), wanted);
      return { ...sheet, rows, warnings, at, matches, bare: rows.length <= at + 1 };
    })
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => b.matches - a.matches || +a.bare - +b.bare || +a.hidden - +b.hidden);
  const [chosen, ...others] = sheets;
  if (!chosen) throw emptyFile(file);

  const { rows, at } = chosen;
  const builder = startTable({ header: rows[at] as GridRow, titles: rows.slice(0, at), ragged: "allowed" });
  for (const row of rows.slice(at + 1)) builder.add(row);
  const table = builder.finish();
  const names = others.map(({ name }) => name);
  const choice = `${file}: Read the sheet ${quoted([chosen.name])} and passed over ${quoted(names)}.`;
  return { ...table, warnings: [...(names.length > 0 ? [choice] : []), ...table.warnings, ...chosen.warnings] };
}
