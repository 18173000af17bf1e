import { describePlace } from "@x/core";
import { type GridRow, headerWindow, isFilled } from "../find-header.js";
import { checkRowCount } from "../table.js";
import { type Archive, type Attributes, damaged } from "./archive.js";
import { isTrue, type Sheet, textCollector, unescapeText, type Workbook } from "./workbook.js";

/** The rows of a sheet that are not blank, as the text on screen. Empty cells are holes in `cells`. */
export function readSheet(archive: Archive, workbook: Workbook, sheet: Sheet): { rows: GridRow[]; warnings: string[] } {
  const { file } = archive;
  const filledRows = new Map<number, string[]>();
  const warnings = new Map<string, string>();
  const inline = textCollector();
  let [row, column] = [0, 0];
  let cells: string[] = [];
  let cell: Attributes = {};
  let stored: string | undefined;
  let [hidden, hasFormula] = [false, false];

  function warnOnce(sentence: string): void {
    if (!warnings.has(sentence)) warnings.set(sentence, `${describePlace({ file, row })}: ${sentence}`);
  }
  function shown(): string {
    if (cell.t === "inlineStr") return inline.take();
    if (hasFormula && !stored && cell.t !== "str") {
      warnOnce("Formulas with no saved result, the first here, are read as empty. Save the file in a spreadsheet.");
    }
    if (!stored) return "";
    if (cell.t === "b") return isTrue(stored) ? "TRUE" : "FALSE";
    if (cell.t === "e") warnOnce("Cells that show a formula's error, the first here, are read as that text.");
    if (cell.t === undefined || cell.t === "n") return workbook.showNumber(stored, Number(cell.s ?? 0));
    const text = cell.t === "s" ? workbook.strings[Number(stored)] : unescapeText(stored);
    if (text === undefined) throw damaged(file);
    return text;
  }
  /** A cell merged downwards is seen beside each of its rows, but stored in the first alone. */
  function fillMerged(range: string): void {
    const [top = 0, bottom = 0] = range.match(/\d+/g)?.map(Number) ?? [];
    const at = columnOf(range) - 1;
    const text = filledRows.get(top)?.[at];
    for (let below = top + 1; text && below <= Math.min(bottom, row); below++) {
      const target = filledRows.get(below);
      if (target) target[at] = text;
    }
  }

  archive.walk(sheet.part, {
    open(tag, attributes) {
      if (tag === "row") {
        row = Number(attributes.r ?? row + 1);
        if (!(row <= 2 ** 20)) throw damaged(file);
        [cells, column, hidden] = [[], 0, isTrue(attributes.hidden)];
      } else if (tag === "c") {
        column = attributes.r ? columnOf(attributes.r) : column + 1;
        [cell, stored, hasFormula] = [attributes, undefined, false];
      } else if (tag === "f") hasFormula = true;
      else if (tag === "mergeCell") fillMerged(attributes.ref ?? "");
      else inline.open(tag, attributes);
    },
    close(tag, text) {
      if (tag === "v") stored = text;
      else if (tag === "c") {
        const content = shown();
        if (content !== "") cells[column - 1] = content;
      } else if (tag === "row" && cells.some(isFilled)) {
        checkRowCount(filledRows.size - headerWindow, file);
        if (hidden) warnOnce("Hidden rows, the first here, are read like the others.");
        filledRows.set(row, cells.slice()); // The copy has no spare capacity.
      } else inline.close(tag, text);
    },
  });
  const rows = Array.from(filledRows, ([at, texts]) => ({
    cells: texts,
    place: { file, row: at },
    afterBlank: !filledRows.has(at - 1),
  }));
  return { rows, warnings: [...warnings.values()] };
}

/** 1 for "A7", 27 for "AA7". */
function columnOf(address: string): number {
  const letters = /^[A-Z]{0,3}/.exec(address)?.[0] ?? "";
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}
