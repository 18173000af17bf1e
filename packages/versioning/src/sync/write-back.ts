import { stat } from "node:fs/promises";
import { basename, dirname, extname } from "node:path";
import { isWhetstoneError, type Version, WhetstoneError } from "@x/core";
import { entriesIn } from "../files/entries.js";
import { readBytes } from "../files/read-text.js";
import type { Registry } from "../registry.js";
import { fingerprint } from "./lock-file.js";
import { pullEntry } from "./pull-entry.js";

/** A prompt file as it was when a run began. */
export interface HeldFile {
  /** Throws if the file has changed since. */
  check(): Promise<void>;
  /** Puts a version into the file, with its comments kept. Returns the path, which is new where the format cannot hold the version. */
  write(registry: Registry, version: Version): Promise<string>;
}

export async function holdFile(file: string): Promise<HeldFile> {
  const place = { file };
  if (!(await stat(file)).isFile())
    throw new WhetstoneError("INVALID_ARGUMENT", "Only a plain file can be written to.", { place });
  const bytes = await readBytes(file);
  return {
    async check() {
      const now = await readBytes(file).catch((error) => (isWhetstoneError(error) ? undefined : Promise.reject(error)));
      if (!now || Buffer.compare(now, bytes) !== 0)
        throw new WhetstoneError("CONFLICT", "The file was changed during the run.", { place });
    },
    async write(registry, version) {
      const { prompts, refused } = await entriesIn(bytes, file, basename(file, extname(file)));
      const [entry] = prompts;
      if (!entry) throw refused[0]?.error;
      const { name, prompt: _, ...details } = entry;
      const stored = { head: { ...version, name }, info: details, print: fingerprint(version.prompt, entry) };
      const folder = { path: dirname(file), bytes: new Map([[file, bytes]]), keepsAllComments: true };
      return (await pullEntry(registry, folder, stored, entry)).file;
    },
  };
}
