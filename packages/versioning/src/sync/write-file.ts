import { randomUUID } from "node:crypto";
import { lstat, mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";

export async function unlessAbsent<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

/**
 * Replaces a file inside `folder` at one stroke, or removes it where `text` is null.
 * @param expected The bytes that it must still have; absent, it must not exist.
 */
export async function replaceFile(
  folder: string,
  file: string,
  text: string | null,
  expected?: Uint8Array,
): Promise<void> {
  const place = { file };
  const temporary = join(dirname(file), `.${randomUUID()}.tmp`);
  try {
    let path = folder;
    for (const part of relative(folder, file).split(sep)) {
      path = join(path, part);
      if (part === ".." || (await unlessAbsent(lstat(path)))?.isSymbolicLink()) {
        const hint = "Put a real file or folder in its place.";
        throw new WhetstoneError("INVALID_ARGUMENT", `${path} is a link, and could lead out of the folder.`, {
          place,
          hint,
        });
      }
    }
    await mkdir(dirname(file), { recursive: true });
    try {
      if (text !== null) await writeDurably(temporary, text, (await unlessAbsent(lstat(file)))?.mode);
      const now = await unlessAbsent(readFile(file));
      if (now && expected ? !now.equals(expected) : now !== expected) {
        throw new WhetstoneError("CONFLICT", "The file changed after it was read.", {
          place,
          hint: "Run the command again.",
        });
      }
      await (text === null ? rm(file) : rename(temporary, file));
    } finally {
      await rm(temporary, { force: true });
    }
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw new WhetstoneError("INVALID_ARGUMENT", `The file cannot be written: ${messageOf(cause)}.`, { place, cause });
  }
}

async function writeDurably(path: string, text: string, mode?: number): Promise<void> {
  const handle = await open(path, "wx", mode);
  try {
    await handle.writeFile(text);
    await handle.sync();
  } finally {
    await handle.close();
  }
}
