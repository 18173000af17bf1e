/** A text as a quoted cell of CSV. Quotes alone do not keep a spreadsheet from running a formula; a leading apostrophe does. */
export function csvCell(text: string): string {
  const isFormula = /^(?:[\t\r]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u.test(text) && !/^-\d+(\.\d+)?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
