import { csvCell } from "@x/core";

/** One line of CSV. A text that a spreadsheet would run as a formula is led by an apostrophe. */
export function csvLine(cells: readonly (string | number | undefined)[]): string {
  return `${cells.map((cell) => (typeof cell === "string" ? csvCell(cell) : (cell ?? ""))).join(",")}\r\n`;
}

/** Saves lines as a file. The byte order mark tells Excel that it is UTF-8. */
export function downloadCsv(name: string, lines: readonly string[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\uFEFF", ...lines], { type: "text/csv" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
