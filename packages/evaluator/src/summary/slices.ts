import { asText, lookUp, WhetstoneError } from "@x/core";
import { type Interval, mean, pairedTest } from "@x/stats";
import { columnKey, findColumn, quoted } from "../data/table.js";
import type { Row } from "../row.js";
import type { RowResult } from "../row-result.js";
import { bothScored, gainOf, type RowPair } from "./pairs.js";
import { isScored, scoreOf, unitsOf } from "./units.js";

/** The rows that share one value of a column. Where all of them failed, it has no scores. */
export interface Slice {
  /** Empty for the rows whose cell is blank. */
  readonly value: string;
  readonly rows: number;
  readonly errors: number;
  /** A 95% interval for this slice alone: among many, one in twenty misses. */
  readonly interval?: Interval;
}

export interface ScoreSlice extends Slice {
  readonly score?: number;
}

export interface LiftSlice extends Slice {
  readonly baseline?: number;
  readonly candidate?: number;
  readonly lift?: number;
}

export interface Breakdown<S extends Slice = Slice> {
  readonly column: string;
  /** The weakest first. */
  readonly slices: readonly S[];
}

const namesIn = (rows: readonly Row[]) => [...new Set(rows.flatMap((row) => Object.keys(row.columns)))];

export const hasColumn = (rows: readonly Row[], name: string) =>
  findColumn({ columns: namesIn(rows) }, name) !== undefined;

/** The column of `rows` that `name` means. Throws when there is none. */
export function requireColumn(rows: readonly Row[], name: string): string {
  const names = namesIn(rows);
  const file = rows[0]?.place.file;
  const column = findColumn({ file, columns: names }, name);
  if (column !== undefined) return column;
  throw new WhetstoneError("MISSING_COLUMN", `There is no column ${quoted([name])} to break the results down by.`, {
    place: { file },
    hint: `The columns are ${quoted(names)}.`,
  });
}

export function scoresBy(results: readonly RowResult[], column: string): Breakdown<ScoreSlice> {
  const slices = [...sliced(results, column)].map(([value, all]): ScoreSlice => {
    const scored = all.filter(isScored);
    return { value, rows: all.length, errors: all.length - scored.length, ...(scored.length > 0 && scoreOf(scored)) };
  });
  return { column, slices: slices.sort((a, b) => (a.score ?? -1) - (b.score ?? -1) || b.rows - a.rows) };
}

export function liftsBy(pairs: readonly RowPair[], column: string): Breakdown<LiftSlice> {
  const slices = [...sliced(pairs, column)].map(([value, all]): LiftSlice => {
    const scored = all.filter(bothScored);
    const counts = { value, rows: all.length, errors: all.length - scored.length };
    if (scored.length === 0) return counts;
    const { lift, interval } = pairedTest(unitsOf(scored, gainOf));
    const meanOf = (side: "baseline" | "candidate") => mean(scored.map((pair) => pair[side].score));
    return { ...counts, baseline: meanOf("baseline"), candidate: meanOf("candidate"), lift, interval };
  });
  return { column, slices: slices.sort((a, b) => (a.lift ?? -2) - (b.lift ?? -2) || b.rows - a.rows) };
}

export function sliced<T extends { readonly row: Row }>(items: readonly T[], column: string): Map<string, T[]> {
  const tagged = ["tag", "tags"].includes(columnKey(column));
  const slices = new Map<string, T[]>();
  for (const item of items) {
    const cell = lookUp(item.row.columns, column) ?? "";
    const values = listOf(cell, tagged).map((value) => asText(value, column).trim());
    for (const value of new Set(values.some(Boolean) ? values.filter(Boolean) : [""])) {
      const slice = slices.get(value) ?? [];
      slice.push(item);
      slices.set(value, slice);
    }
  }
  return slices;
}

/** Only a column of tags is cut at commas: elsewhere they belong to the value, as in "Paris, Texas". */
function listOf(cell: unknown, tagged: boolean): readonly unknown[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== "string") return [cell];
  return jsonList(cell) ?? (tagged ? cell.split(/[,;،，、]/) : [cell]);
}

function jsonList(text: string): unknown[] | undefined {
  try {
    return /^\s*\[/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined; // Text that merely starts with a bracket.
  }
}
