import { lstat, writeFile } from "node:fs/promises";
import { csvLines } from "../report/csv.js";
import { checkWritable, formatFor, refusal, unwritable } from "../report/output-path.js";

type Records = readonly Record<string, unknown>[];

const formats = new Map<string, (records: Records) => string>([
  [".csv", asCsv],
  [".jsonl", (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("")],
  [".json", (records) => `${JSON.stringify(records, null, 2)}\n`],
]);

/** Checks at once that `path` is free and can be written, and returns the function that writes records there. */
export async function newDataFile(path: string): Promise<(records: Records) => Promise<void>> {
  const format = formatFor(path, formats);
  const taken = () => refusal(path, "The file exists, and is never overwritten.", "Choose another name.");
  if (await lstat(path).catch(() => undefined)) throw taken();
  await checkWritable(path, {});
  return (records) =>
    writeFile(path, format(records), { flag: "wx" }).catch((cause) => {
      throw cause.code === "EEXIST" ? taken() : unwritable(path, cause);
    });
}

function asCsv(records: Records): string {
  const header = [...new Set(records.flatMap(Object.keys))];
  const rows = records.map((record) => header.map((column) => record[column]));
  return [...csvLines(header, rows)].join("");
}
