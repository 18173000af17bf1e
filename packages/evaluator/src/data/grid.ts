import { describePlace, WhetstoneError } from "@x/core";
import { isAssertionColumn, reservedSpelling } from "../promptfoo/columns.js";
import { type GridRow, isFilled } from "./find-header.js";
import { checkRowCount, quoted, type Table, type TableRecord } from "./table.js";

export interface GridOptions {
  readonly header: GridRow;
  readonly titles: readonly GridRow[];
  /** A sheet leaves out the empty cells at a row's end. In a text file, a row of another length is damaged. */
  readonly ragged: "allowed" | "refused";
}

/** Makes records of the rows under a header, one at a time, so that a file's cells are not held twice. */
export function startTable({ header, titles, ragged }: GridOptions): { add(row: GridRow): void; finish(): Table } {
  const { file } = header.place;
  const names = header.cells.map((cell) => reservedSpelling(cell.trim()));
  const columns = new Set<string>();
  const named = names.flatMap((given, at) => {
    if (!given) return [];
    // promptfoo's files may repeat the header of their assertions.
    const name = columns.has(given) && isAssertionColumn(given) ? `${given} (${at + 1})` : given;
    if (columns.has(name)) refuse(header, `Two columns are named ${quoted([name])}.`, "Rename or remove one.");
    columns.add(name);
    return { name, at };
  });
  const width = names.findLastIndex(Boolean) + 1;
  const warnings = titles.map(
    ({ cells, place }) => `${describePlace(place)}: Passed over ${quoted(cells.filter(isFilled))}, above the header.`,
  );
  const unnamed = new Set<number>();
  const records: TableRecord[] = [];

  return {
    add(row) {
      const { cells, place } = row;
      const overflows = cells.length !== names.length && cells.findLastIndex(isFilled) >= width;
      if (ragged === "refused" && (cells.length < width || overflows)) {
        refuse(
          row,
          `This row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"}, but the header has ${overflows ? names.length : width}.`,
          "Give it a cell for each column, and put double quotes around any that holds the separator or a line break.",
        );
      }
      if (named.length > 1 && named.every(({ at }) => cells[at]?.trim() === names[at])) {
        refuse(row, "This row repeats the header.", "Remove it.");
      }
      cells.forEach((cell, at) => {
        if (names[at] || unnamed.has(at) || !isFilled(cell)) return;
        unnamed.add(at);
        warnings.push(`${describePlace(place)}: Passed over column ${at + 1}, which has no name in the header.`);
      });
      if (!named.some(({ at }) => isFilled(cells[at] ?? ""))) return;
      checkRowCount(records.length + 1, file);
      // Unlike assignment, fromEntries takes "__proto__" for an ordinary key.
      records.push({ values: Object.fromEntries(named.map(({ name, at }) => [name, cells[at] ?? ""])), place });
    },
    finish() {
      if (records.length === 0) refuse(header, "There is a header, but no row under it.", "Add one for each example.");
      settleTotals(records, warnings);
      return { file, columns: [...columns], records, warnings };
    },
  };
}

/** A last row that starts with "Total" is passed over if it holds no other word and lacks what every other row has. */
function settleTotals(records: TableRecord[], warnings: string[]): void {
  const last = records.at(-1) as TableRecord;
  const [first, ...cells] = Object.entries(last.values).map(([name, value]) => ({ name, text: String(value) }));
  if (!/^\s*(grand )?totals?:?\s*$/i.test(first?.text ?? "")) return;
  const isAlwaysFilled = (name: string) =>
    records.every((each) => each === last || isFilled(String(each.values[name])));
  const isSum =
    records.length > 1 &&
    cells.every(({ text }) => !/\p{L}/u.test(text)) &&
    cells.some(({ name, text }) => !isFilled(text) && isAlwaysFilled(name));
  if (isSum) records.pop();
  const said = isSum
    ? "Passed over a row of totals."
    : "This looks like a row of totals. Remove it if it is no example.";
  warnings.push(`${describePlace(last.place)}: ${said}`);
}

function refuse({ place }: GridRow, problem: string, hint: string): never {
  throw new WhetstoneError("INVALID_DATA", problem, { place, hint });
}
