import type { SummaryTable } from "@x/evaluator";
import stringWidth from "string-width";
import { excerpt, paint, printable } from "./text.js";

/** Aligned columns: names to the left, figures to the right. */
export function tableLines({ header, rows, note }: SummaryTable): string[] {
  const texts = [header, ...rows].map((cells) =>
    cells.map((cell) => (typeof cell === "string" ? cell : excerpt(printable(cell.text), 40))),
  );
  const columns = header.map((_, at) => ({
    width: Math.max(...texts.map((cells) => stringWidth(cells[at] ?? ""))),
    left: at === 0 || rows.some((cells) => typeof cells[at] !== "string"),
  }));
  const [head = "", ...body] = texts.map((cells) => {
    const padded = columns.map(({ width, left }, at) => {
      const text = cells[at] ?? "";
      const space = " ".repeat(width - stringWidth(text));
      return left ? text + space : space + text;
    });
    return `  ${padded.join("  ")}`.trimEnd();
  });
  return [...(body.length > 0 ? [paint("dim", head), ...body] : []), ...(note ? [`  ${note}`] : [])];
}
