import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { decodeText, limits, messageOf, WhetstoneError } from "@x/core";
import { readCsv } from "./read-csv.js";
import { readJson, readJsonLines } from "./read-json.js";
import { emptyFile, type Table } from "./table.js";

export interface ReadTableOptions {
  /** The names that will be looked for. They help to find the header, delimiter and sheet, and may be absent. */
  readonly columns?: readonly string[];
}

type Reader<Content> = (content: Content, file: string, wanted: readonly string[]) => Table | Promise<Table>;

const asText =
  (read: Reader<string>): Reader<Uint8Array> =>
  (bytes, file, wanted) => {
    const text = unfenced(decodeText(bytes, file));
    if (!/\S/.test(text)) throw emptyFile(file);
    return read(text, file, wanted);
  };

const readers = new Map<string, Reader<Uint8Array>>([
  [".csv", asText(readCsv)],
  [".tsv", asText(readCsv)],
  [".json", asText(readJson)],
  [".jsonl", asText(readJsonLines)],
  [".ndjson", asText(readJsonLines)],
  [".xlsx", async (...given) => (await import("./xlsx/read-xlsx.js")).readXlsx(...given)],
]);

/** Reads a CSV, TSV, JSON, JSONL or XLSX file, by its extension. */
export async function readTable(path: string, { columns = [] }: ReadTableOptions = {}): Promise<Table> {
  const refuse = (cause: unknown): never => {
    throw unreadable(path, cause);
  };
  const place = { file: path };
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) {
    const problem = stats.isDirectory() ? "This is a folder, not a file." : "This is not an ordinary file.";
    throw new WhetstoneError("FILE_UNREADABLE", problem, { place, hint: "Name the file that holds the rows." });
  }
  const read = readers.get(extname(path).toLowerCase());
  if (!read) {
    throw new WhetstoneError("FILE_UNREADABLE", "The file's extension is not that of a known data format.", {
      place,
      hint: `Save it as one of ${[...readers.keys()].join(", ")}.`,
    });
  }
  if (stats.size > limits.dataFileBytes) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `The file is larger than ${limits.dataFileBytes / 2 ** 20} MiB.`, {
      place,
      hint: "Use a sample of its rows.",
    });
  }
  if (stats.size === 0) throw emptyFile(path);
  return read(await readFile(path).catch(refuse), path, columns);
}

/** Text copied from a chat often keeps its Markdown fence. The fence's lines stay, blank, so that numbers hold. */
function unfenced(text: string): string {
  const opening = /^```[a-z]*(?=[\r\n])/i.exec(text)?.[0];
  const closed = opening && /[\r\n]```$/.test(text.trimEnd().slice(-4));
  return closed ? text.trimEnd().slice(opening.length, -3) : text;
}

function unreadable(file: string, cause: unknown): WhetstoneError {
  const missing = ["ENOENT", "ENOTDIR"].includes((cause as NodeJS.ErrnoException).code ?? "");
  return new WhetstoneError(
    "FILE_UNREADABLE",
    missing ? "There is no such file." : `The file cannot be read (${messageOf(cause)}).`,
    {
      place: { file },
      hint: missing ? "Check the path." : "Check its permissions, and close it in other programs.",
      cause,
    },
  );
}
