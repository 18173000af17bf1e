import { isWhetstoneError, limits, messageOf, WhetstoneError } from "@x/core";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { checkRowCount, recordOf, type Table, tableOfRecords } from "./table.js";

export async function readParquet(bytes: Uint8Array, file: string): Promise<Table> {
  const buffer = Uint8Array.from(bytes).buffer;
  try {
    const metadata = parquetMetadata(buffer);
    checkRowCount(Number(metadata.num_rows), file);
    if (metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0) > limits.dataFileBytes) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `Unpacked, the file is over ${limits.dataFileBytes / 2 ** 20} MiB.`, {
        place: { file },
        hint: "Use a sample of its rows.",
      });
    }
    const rows = await parquetReadObjects({ file: buffer, metadata, compressors });
    const singles = metadata.schema.filter(({ type }) => type === "FLOAT").map(({ name }) => name);
    for (const row of rows)
      for (const name of singles) if (typeof row[name] === "number") row[name] = shortest(row[name]);
    return tableOfRecords(
      rows.map((row, at) => recordOf(plain(row), { file, row: at + 1 })),
      file,
    );
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw new WhetstoneError("FILE_UNREADABLE", `This is no whole Parquet file (${messageOf(cause)}).`, {
      place: { file },
      hint: "Export or download it again.",
      cause,
    });
  }
}

/** A value as JSON would hold it. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isNaN(value) ? null : value;
  if (value instanceof Date) return value.toISOString().replace("T00:00:00.000Z", "");
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as ArrayLike<unknown>, plain);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, plain(field)]));
}

/** A 32-bit 0.1 would otherwise show as 0.10000000149011612. */
const shortest = (single: number) =>
  [6, 7, 8, 9].map((digits) => Number(single.toPrecision(digits))).find((each) => Math.fround(each) === single) ??
  single;
