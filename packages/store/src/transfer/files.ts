import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isWhetstoneError, limits, messageOf, WhetstoneError } from "@x/core";
import { signature } from "./export-file.js";

/** Node's readline would gather a file without line breaks into one string, however large. */
export async function* linesOf(file: string): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        yield Buffer.concat([...pieces, chunk.subarray(start, end)]).toString();
        [pieces, length, start] = [[], 0, end + 1];
      }
      pieces.push(chunk.subarray(start));
      length += chunk.length - start;
      if (length > limits.exportLineBytes) {
        const problem = `A line of an export may have at most ${limits.exportLineBytes / 2 ** 20} MiB.`;
        throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { file } });
      }
    }
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw new WhetstoneError("FILE_UNREADABLE", `It cannot be read: ${messageOf(cause)}.`, { place: { file }, cause });
  }
  if (length > 0) yield Buffer.concat(pieces).toString();
}

/** The file appears whole or not at all, so a failed backup leaves the last good one. */
export async function writeExport(file: string, text: AsyncIterable<string>, overwrite: boolean): Promise<void> {
  await checkTarget(file, overwrite);
  await mkdir(dirname(file), { recursive: true });
  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  // It holds what users wrote, so it is for its owner alone.
  const handle = await open(partial, "wx", 0o600);
  try {
    await writeFile(handle, text)
      .then(() => handle.sync())
      .finally(() => handle.close());
    await checkTarget(file, overwrite);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

async function checkTarget(file: string, overwrite: boolean): Promise<void> {
  const found = await lstat(file).catch(() => undefined);
  if (!found) return;
  const refuse = (problem: string, hint: string) =>
    new WhetstoneError("INVALID_ARGUMENT", problem, { place: { file }, hint });
  // One slip of the hand would otherwise replace the store itself.
  if (!found.isFile() || (found.size > 0 && !(await startOf(file)).includes(signature))) {
    throw refuse("Something that is not an export has this name.", "Choose another name.");
  }
  if (!overwrite) throw refuse("This file exists.", "Choose another name, or ask to overwrite it (--overwrite).");
}

async function startOf(file: string): Promise<string> {
  return Buffer.concat(await createReadStream(file, { end: signature.length + 2 }).toArray()).toString();
}
