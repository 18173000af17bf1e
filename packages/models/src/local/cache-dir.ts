import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";
import type { LocalOptions } from "./options.js";

const draftPrefix = ".partial-";
const abandonedAfterMs = 3_600_000;

export function cacheDirOf({ cacheDir }: LocalOptions): string {
  const { WHETSTONE_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(cacheDir || WHETSTONE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "whetstone"));
}

/**
 * Makes the file or folder `path` unless it is there. `make` writes a draft that takes the name only when whole, so a
 * kill leaves nothing half-made in use, and of two processes at once either may win.
 */
export async function makeOnce(path: string, make: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(path)) return;
  const folder = dirname(path);
  const draft = join(folder, draftPrefix + randomUUID());
  try {
    await mkdir(folder, { recursive: true });
    await make(draft);
    await removeAbandoned(folder, (await stat(draft)).mtimeMs);
    await rename(draft, path).catch((error) => {
      if (!existsSync(path)) throw error;
    });
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new WhetstoneError("MODEL_FAILED", `The model cache cannot be written (${messageOf(cause)}).`, {
      place: { file: folder },
      hint: "Free some space there, or set WHETSTONE_CACHE to a folder that you can write to.",
      cause,
    });
  } finally {
    await discard(draft);
  }
}

/** Tidying must not fail a load that worked, nor hide why one did not. */
export function discard(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true }).catch(() => {});
}

/** Age tells a killed process's draft from a running one's; a process id would not, across containers. */
async function removeAbandoned(folder: string, now: number): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.startsWith(draftPrefix)) continue;
    const draft = await stat(join(folder, name)).catch(() => undefined);
    if (draft && now - draft.mtimeMs > abandonedAfterMs) await discard(join(folder, name));
  }
}
