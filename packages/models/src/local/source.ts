import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { hashOf, isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import { decodeText } from "@x/formats";
import { z } from "zod";
import { cacheDirOf } from "./cache-dir.js";
import { download } from "./download.js";
import type { LocalOptions } from "./options.js";

/** Where a model's files come from: the hub or a folder. */
export interface Source {
  readonly name: string;
  /** The model's own place in the cache. */
  readonly home: string;
  /** Changes when one of `files` changes in a folder. A download never changes. */
  stamp(files: readonly string[]): string;
  /** The path of a file, downloaded if need be; nothing where the model has no such file. */
  find(file: string, signal?: AbortSignal): Promise<string | undefined>;
  missing(file: string): WhetstoneError;
}

// No part starts with a dot, so a name cannot lead out of the cache.
const hubName = /^\w[\w.-]{0,95}\/\w[\w.-]{0,95}$/;

export function sourceOf(name: string, options: LocalOptions): Source {
  const cache = cacheDirOf(options);
  if (statOf(name)?.isDirectory()) return folderSource(name, cache);
  const home = join(cache, "hub", name);
  return {
    name,
    home,
    stamp: () => "main",
    async find(file, signal) {
      if (!hubName.test(name)) {
        throw new WhetstoneError("UNKNOWN_MODEL", `"${name}" is neither a folder nor the name of a model on the hub.`, {
          hint: "A name reads owner/model, such as HuggingFaceTB/SmolLM2-135M-Instruct.",
        });
      }
      const path = join(home, file);
      const onProgress = (done: number, total: number) =>
        options.onProgress?.({ model: name, step: "download", file, done, total });
      try {
        await download({ model: name, file, path, signal, onProgress });
        return path;
      } catch (error) {
        if (isWhetstoneError(error, "NOT_FOUND")) return undefined;
        throw error;
      }
    },
    missing: (file) =>
      new WhetstoneError("UNKNOWN_MODEL", `The hub has no model "${name}" with a file ${file}.`, {
        hint: "Check the name, or give the path of a folder that holds the model.",
      }),
  };
}

function folderSource(name: string, cache: string): Source {
  const folder = resolve(name);
  return {
    name,
    home: join(cache, "folders", hashOf(folder).slice(0, 16)),
    stamp(files) {
      // The change time catches what a copy that preserves dates would hide.
      const stats = files.map((file) => statOf(join(folder, file)));
      return hashOf([folder, stats.map((stat) => stat && [stat.size, stat.mtimeMs, stat.ctimeMs])]).slice(0, 16);
    },
    find: async (file) => (existsSync(join(folder, file)) ? join(folder, file) : undefined),
    missing: (file) =>
      new WhetstoneError("UNKNOWN_MODEL", `The model's folder has no ${file}.`, { place: { file: name } }),
  };
}

function statOf(path: string) {
  return existsSync(path) ? statSync(path) : undefined;
}

export async function need(source: Source, file: string, signal?: AbortSignal): Promise<string> {
  const path = await source.find(file, signal);
  if (!path) throw source.missing(file);
  return path;
}

export async function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  try {
    return schema.parse(JSON.parse(decodeText(await readFile(file))));
  } catch (cause) {
    const issue = cause instanceof z.ZodError ? cause.issues[0] : undefined;
    throw damaged(file, issue?.message ?? messageOf(cause), issue?.path.join("."));
  }
}

export function damaged(file: string, reason: string, field?: string): WhetstoneError {
  return new WhetstoneError("FILE_UNREADABLE", `This file of the model cannot be read (${reason}).`, {
    place: { file, field },
    hint: "Replace it with a whole copy. A file in the cache is fetched again once you delete it.",
  });
}
