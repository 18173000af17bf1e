import { statfsSync } from "node:fs";
import { dirname } from "node:path";
import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";

const hints: readonly [RegExp, string][] = [
  [/^SQLITE_BUSY/, "Another program is holding it for writing; close that program and try again."],
  [/^(SQLITE_FULL|ENOSPC)/, "Free some disk space and try again."],
  [/^SQLITE_CORRUPT/, "The file is damaged; restore it from a backup."],
  [/^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EROFS|EPERM)/, "Check that you may write to the file and its folder."],
  [/^(ENOTDIR|EEXIST)/, "A part of this path is a file where a folder is needed."],
];

export function codeOf(error: unknown): string {
  return String(Object(error).code);
}

export function isFull(file: string): boolean {
  try {
    const { blocks, bavail, bsize } = statfsSync(dirname(file));
    return blocks > 0 && bavail * bsize < 2 ** 16;
  } catch {
    return false;
  }
}

export function storeFailure(cause: unknown, file: string): WhetstoneError {
  if (isWhetstoneError(cause)) return cause;
  const code = codeOf(cause);
  if (code === "SQLITE_NOTADB") return notAStore(file);
  // SQLite calls it an I/O error when it cannot grow its own small files.
  if (code.startsWith("SQLITE_IOERR") && isFull(file))
    return new WhetstoneError("STORE_FAILED", "The disk is full.", {
      place: { file },
      hint: "Free some space.",
      cause,
    });
  const hint = hints.find(([pattern]) => pattern.test(code))?.[1];
  return new WhetstoneError("STORE_FAILED", `The store failed: ${messageOf(cause)}.`, { place: { file }, hint, cause });
}

export function notAStore(file: string): WhetstoneError {
  return new WhetstoneError("STORE_FAILED", "This file is not a Whetstone store.", {
    place: { file },
    hint: "Choose another path. The file was left as it is.",
  });
}

export function noStore(file: string): WhetstoneError {
  return new WhetstoneError("NOT_FOUND", "There is no store here.", {
    place: { file },
    hint: "Name one with --db or WHETSTONE_DB.",
  });
}
