import { asText, csvCell } from "@x/core";

/** CSV for a spreadsheet. The byte order mark makes Excel read it as UTF-8. */
export function* csvLines(header: readonly string[], rows: Iterable<readonly unknown[]>): Generator<string> {
  yield `\uFEFF${line(header)}`;
  for (const row of rows) yield line(row);
}

function line(values: readonly unknown[]): string {
  return `${values.map(cell).join(",")}\r\n`;
}

function cell(value: unknown): string {
  const text = value === undefined || value === null ? "" : asText(value);
  if (/^(-?\d+(\.\d+)?(e[+-]?\d+)?)?$/.test(text)) return text;
  return csvCell(text);
}
