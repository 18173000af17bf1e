import { access, constants, stat } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";

export interface OutputRules {
  /** Files that must survive, by whatever path or link they are reached. Names of no file are passed over. */
  readonly keep?: readonly string[];
}

/** The entry of `formats` for a path's extension. */
export function formatFor<T>(file: string, formats: ReadonlyMap<string, T>): T {
  const format = formats.get(extname(file).toLowerCase());
  if (format) return format;
  throw refusal(file, "The extension names no format to write.", `Use one of ${[...formats.keys()].join(", ")}.`);
}

/** Throws unless `file` can be written. It changes nothing. */
export async function checkWritable(file: string, { keep = [] }: OutputRules): Promise<void> {
  const find = (path: string) => stat(path, { bigint: true }).catch(() => undefined);
  if (!(await find(dirname(file)))?.isDirectory()) {
    throw refusal(file, "Its folder does not exist.", "Create the folder, or choose another path.");
  }
  const found = await stat(file, { bigint: true }).catch((cause) => {
    if (cause.code !== "ENOENT") throw unwritable(file, cause);
  });
  if (found && !found.isFile()) throw refusal(file, "This is not an ordinary file.", "Choose another path.");
  for (const kept of await Promise.all(keep.map(find))) {
    if (found && kept?.dev === found.dev && kept.ino === found.ino) {
      throw refusal(file, "This run reads the file, and would overwrite it.", "Choose another path.");
    }
  }
  await access(found ? file : dirname(file), constants.W_OK).catch((cause) => Promise.reject(unwritable(file, cause)));
}

export function unwritable(file: string, cause: unknown): WhetstoneError {
  return refusal(file, `It cannot be written (${messageOf(cause)}).`, "Choose another path.");
}

export function refusal(file: string, problem: string, hint: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", problem, { place: { file }, hint });
}
