import { posix } from "node:path";
import { format, getFormatFromId, isDateFormat, isValidFormat } from "numfmt";
import { type Archive, damaged, type XmlVisitor } from "./archive.js";

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly hidden: boolean;
}

export interface Workbook {
  readonly sheets: readonly Sheet[];
  /** The texts that cells refer to by number. */
  readonly strings: readonly string[];
  /** A stored number as the cell style of this index shows it. */
  showNumber(stored: string, style: number): string;
}

/** These built-in formats follow the region of whoever opens the file, so they are written as ISO 8601. */
const regionalFormats = new Map([
  [14, "yyyy-mm-dd"],
  [22, "yyyy-mm-dd hh:mm"],
]);
const daysFrom1900To1904 = 1462;

export const isTrue = (flag?: string): boolean => flag === "1" || flag === "true";

export function readWorkbook(archive: Archive): Workbook {
  const main = linksOf(archive, "").find((link) => link.kind === "officeDocument")?.part;
  if (!main) throw damaged(archive.file);
  const links = linksOf(archive, main);
  const sheets: Sheet[] = [];
  let dayOffset = 0;
  archive.walk(main, {
    open(tag, attributes) {
      if (tag === "workbookPr" && isTrue(attributes.date1904)) dayOffset = daysFrom1900To1904;
      if (tag !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      const link = links.find((each) => each.id === id && each.kind === "worksheet");
      const { name = "", state = "visible" } = attributes;
      if (link) sheets.push({ name, part: link.part, hidden: state !== "visible" });
    },
  });

  const partOf = (kind: string) => links.find((link) => link.kind === kind)?.part;
  const patterns = readPatterns(archive, partOf("styles"));
  return {
    sheets,
    strings: readStrings(archive, partOf("sharedStrings")),
    showNumber(stored, style) {
      const pattern = patterns[style];
      const value = Number(stored);
      if (!Number.isFinite(value) || (/^-?\d+$/.test(stored) && !Number.isSafeInteger(value))) return stored;
      // What "General" shows depends on the column's width; a spreadsheet works with 15 digits.
      if (!pattern) return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
      const isDate = dayOffset > 0 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern);
      return format(pattern, isDate ? value + dayOffset : value).trim();
    },
  };
}

/** Gathers the runs of a rich text, without the phonetic guides that Japanese text carries. */
export function textCollector(): Required<XmlVisitor> & { take(): string } {
  let runs = "";
  let phonetic = false;
  return {
    open(tag) {
      if (tag === "rPh") phonetic = true;
    },
    close(tag, text) {
      if (tag === "rPh") phonetic = false;
      if (tag === "t" && !phonetic) runs += text;
    },
    take() {
      const text = unescapeText(runs);
      runs = "";
      return text;
    },
  };
}

/** XML reads every line end as a line feed, and XLSX writes the characters that XML cannot hold as `_x000D_`. */
export function unescapeText(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/_x([\da-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function linksOf(archive: Archive, part: string) {
  const folder = posix.dirname(part);
  const links: { id?: string; kind: string; part: string }[] = [];
  archive.walk(posix.join(folder, "_rels", `${posix.basename(part)}.rels`), {
    open(_, { Id, Type, Target }) {
      if (!Type || !Target) return;
      links.push({ id: Id, kind: posix.basename(Type), part: posix.resolve("/", folder, Target).slice(1) });
    },
  });
  return links;
}

function readStrings(archive: Archive, part?: string): string[] {
  if (!part) return [];
  const strings: string[] = [];
  const collector = textCollector();
  archive.walk(part, {
    open: collector.open,
    close: (tag, text) => (tag === "si" ? strings.push(collector.take()) : collector.close(tag, text)),
  });
  return strings;
}

/** The number format of each cell style; none where the number is shown plainly. */
function readPatterns(archive: Archive, part?: string): (string | undefined)[] {
  if (!part) return [];
  const custom = new Map<number, string | undefined>();
  const ids: number[] = [];
  let list = "";
  archive.walk(part, {
    open(tag, { numFmtId = "0", formatCode }) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(tag)) list = tag;
      if (list === "numFmts" && tag === "numFmt") custom.set(Number(numFmtId), formatCode);
      if (list === "cellXfs" && tag === "xf") ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => {
    const pattern = custom.get(id) ?? regionalFormats.get(id) ?? getFormatFromId(id);
    return pattern && !/^(general|@)$/i.test(pattern) && isValidFormat(pattern) ? pattern : undefined;
  });
}
