import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { limits, messageOf, WhetstoneError } from "@x/core";
import { decodeText, withoutFence } from "@x/formats";
import { emptyFile } from "./table.js";

/** A path, or a name with its contents. */
interface DataFile {
  readonly file: string;
  readonly bytes?: Uint8Array;
}

/** The text of a file of data, which is not blank. */
export async function readText(source: DataFile, mostBytes?: number): Promise<string> {
  const text = withoutFence(decodeText(await readBytes(source, mostBytes), source.file));
  if (!/\S/.test(text)) throw emptyFile(source.file);
  return text;
}

/** The contents of an ordinary file that is neither empty nor past `mostBytes`. */
export async function readBytes(
  { file: path, bytes }: DataFile,
  mostBytes: number = limits.dataFileBytes,
): Promise<Uint8Array> {
  const size = bytes?.length ?? (await checkFile(path));
  if (size > mostBytes) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `The file is larger than ${mostBytes / 2 ** 20} MiB.`, {
      place: { file: path },
      hint: "Use a sample of its rows.",
    });
  }
  if (size === 0) throw emptyFile(path);
  return bytes ?? readFile(path).catch((cause) => Promise.reject(unreadable(path, cause)));
}

/** What a gzip file holds, within the limit on a file of data. */
export async function readGzip(source: DataFile): Promise<Uint8Array> {
  const place = { file: source.file };
  return promisify(gunzip)(await readBytes(source), { maxOutputLength: limits.dataFileBytes }).catch((cause) => {
    throw cause.code === "ERR_BUFFER_TOO_LARGE"
      ? new WhetstoneError("LIMIT_EXCEEDED", `Unpacked, the file is over ${limits.dataFileBytes / 2 ** 20} MiB.`, {
          place,
          hint: "Use a sample of its rows.",
        })
      : new WhetstoneError("FILE_UNREADABLE", `This is no whole gzip file (${messageOf(cause)}).`, {
          place,
          hint: "Pack or download it again.",
        });
  });
}

/** The size of an ordinary file. Anything else throws. */
export async function checkFile(path: string): Promise<number> {
  const stats = await stat(path).catch((cause) => Promise.reject(unreadable(path, cause)));
  if (stats.isFile()) return stats.size;
  const problem = stats.isDirectory() ? "This is a folder, not a file." : "This is not an ordinary file.";
  throw new WhetstoneError("FILE_UNREADABLE", problem, {
    place: { file: path },
    hint: "Name the file that holds the rows.",
  });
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
