import type { Place } from "@x/core";
import { columnKey } from "./table.js";

/** A row of a text file or a sheet. */
export interface GridRow {
  readonly cells: readonly string[];
  readonly place: Place;
  readonly afterBlank: boolean;
}

/** The header is looked for among this many rows that are not blank. */
export const headerWindow = 50;

export interface Header {
  /** Its position among the rows given. */
  readonly at: number;
  /** How many of the wanted columns it names. */
  readonly matches: number;
}

export const isFilled = (cell: string): boolean => /\S/.test(cell);

/** Tells the header from title lines above it: by the wanted names where it has some, otherwise by shape. */
export function findHeader(rows: readonly GridRow[], wanted: readonly string[]): Header {
  const keys = new Set(wanted.map(columnKey));
  const filled = rows.map(({ cells }) => cells.filter(isFilled));
  const matchesIn = (cells: string[] = []) => new Set(cells.map(columnKey).filter((key) => keys.has(key))).size;
  const shaped = headerByShape(rows, filled);
  let best: Header = { at: shaped, matches: matchesIn(filled[shaped]) };
  let widestAbove = 0;
  for (const [at, cells] of filled.entries()) {
    const matches = matchesIn(cells);
    // One match proves little: a label may be spelled like a column that the file lacks.
    const credible = matches >= 2 || cells.length > widestAbove || (cells.length === 1 && widestAbove === 1);
    if (credible && matches > best.matches) best = { at, matches };
    widestAbove = Math.max(widestAbove, cells.length);
  }
  return best;
}

/** Titles are rows of one cell above an even table, or narrower rows that a blank one sets apart from it. */
function headerByShape(rows: readonly GridRow[], filled: readonly string[][]): number {
  let widestAbove = 0;
  for (const [at, { cells, afterBlank }] of rows.entries()) {
    const width = filled[at]?.length ?? 0;
    const below = rows.slice(at + 1);
    const even = below.length > 0 && below.every((row) => row.cells.length === cells.length);
    const setApart = widestAbove <= 1 || (afterBlank && at > 1);
    // A space after every comma marks a sentence in a file of one column.
    const prose = at > 0 && cells.slice(1).every((cell) => cell.startsWith(" "));
    if (even && setApart && !prose && width > Math.max(1, widestAbove)) return at;
    widestAbove = Math.max(widestAbove, width);
  }
  return 0;
}
