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

export function storeFailure(cause: unknown, file: string): WhetstoneError {
  if (isWhetstoneError(cause)) return cause;
  const code = codeOf(cause);
  if (code === "SQLITE_NOTADB") return notAStore(file);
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
