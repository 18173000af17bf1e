import { readdir, stat } from "node:fs/promises";
import { basename, dirname, extname, join, resolve } from "node:path";
import { hashOf, type Prompt, WhetstoneError } from "@x/core";
import { loadPrompts } from "../files/load-prompts.js";
import { isPromptFile, readPromptFile } from "../files/read-prompt-file.js";
import type { Registry } from "../registry.js";
import { ifNotFound } from "./compare.js";
import { contentPrint, lockName } from "./lock-file.js";
import { unlessAbsent } from "./write-file.js";

/** The name that an include asks for, and its label or branch. One that pins a number or an id has `isPinned`. */
export function targetOf(include: string) {
  const [name = "", ref = "main"] = include.normalize("NFC").split("@");
  return { name, ref, isPinned: /^(\d+|[\da-f]{7,})$/.test(ref) };
}

/**
 * Reads a prompt file with its includes. An included prompt that has a file in the same folder of prompts is read from
 * there, so that a change to that file shows before it is pushed.
 */
export async function readWithIncludes(registry: Registry, file: string): Promise<Prompt> {
  const own = await readPromptFile(file);
  if (!own.includes) return own;
  const [beside, root] = [dirname(resolve(file)), await folderOf(file)];
  const folder = root === undefined ? undefined : await loadPrompts(root);

  async function withIncludes(prompt: Prompt, path: readonly string[]): Promise<Prompt> {
    return registry.resolveIncludes(prompt, async (include) => {
      const { name, isPinned } = targetOf(include);
      if (isPinned) return undefined;
      const { prompts, refused } = folder ?? (await fileNamed(beside, name));
      const broken = refused.find((entry) => entry.name === name);
      if (broken) throw broken.error;
      const entry = prompts.find((each) => each.name === name);
      if (!entry) return undefined;
      if (path.includes(name)) {
        throw new WhetstoneError("INVALID_PROMPT", `A prompt cannot include itself: ${[...path, name].join(" → ")}.`);
      }
      const whole = await withIncludes(entry.prompt, [...path, name]);
      const stored = await registry.get(include).catch(ifNotFound);
      const isStored = stored && contentPrint(stored.prompt) === contentPrint(whole);
      return isStored ? stored : { name, id: hashOf(whole), prompt: whole };
    });
  }
  return withIncludes(own, []);
}

/** The nearest folder above a file that has a lock file or the name `prompts`, within its repository. */
async function folderOf(file: string): Promise<string | undefined> {
  const has = (folder: string, name: string) => unlessAbsent(stat(join(folder, name)));
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    if (await has(folder, lockName)) return folder;
    if (await has(folder, ".git")) break;
    if (basename(folder) === "prompts") return folder;
  }
  return undefined;
}

/** Any other folder may hold anything, so only a file of that very name is read. */
async function fileNamed(folder: string, name: string) {
  const file = (await readdir(folder)).find((each) => isPromptFile(each) && basename(each, extname(each)) === name);
  return file ? loadPrompts(join(folder, file)) : { prompts: [], refused: [] };
}
