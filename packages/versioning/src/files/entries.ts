import { basename, extname } from "node:path";
import { isWhetstoneError, type Prompt, type PromptDetails, WhetstoneError } from "@x/core";
import type { Parsed } from "@x/formats";
import { checkName } from "../names.js";
import { detailsIn } from "./details.js";
import { isMapping, metadataKeys } from "./front-matter.js";
import { isCollection, located, parseFile, promptOf } from "./read-prompt-file.js";
import { readBytes } from "./read-text.js";

export interface PromptEntry extends PromptDetails {
  readonly name: string;
  readonly prompt: Prompt;
  readonly file: string;
  /** Its key or position under `prompts`, in a file that holds several. */
  readonly key?: string | number;
}

export interface RefusedEntry {
  readonly file: string;
  /** Where the file could not be read at all, the name that its path gives. */
  readonly name?: string;
  readonly error: WhetstoneError;
}

export interface Entries {
  readonly prompts: PromptEntry[];
  readonly refused: RefusedEntry[];
}

/** @param pathName The name of a prompt that has the file to itself and states none. */
export async function entriesIn(bytes: Uint8Array, file: string, pathName: string): Promise<Entries> {
  const entries: Entries = { prompts: [], refused: [] };
  async function attempt(name: unknown, read: () => Promise<void>) {
    try {
      await read();
    } catch (error) {
      if (!isWhetstoneError(error)) throw error;
      entries.refused.push({ file, name: typeof name === "string" ? name.normalize("NFC") : undefined, error });
    }
  }
  const add = (given: unknown, parsed: Parsed, key?: string | number) =>
    attempt(given, async () => {
      const name = await located(parsed, file, () => checkName(given as string));
      const details = await located(parsed, file, () => detailsIn(isMapping(parsed.data) ? parsed.data : {}));
      entries.prompts.push({ name, prompt: await promptOf(parsed, file), ...details, file, key });
    });

  await attempt(pathName, async () => {
    const parsed = await parseFile(bytes, file);
    const { data, lineOf } = parsed;
    if (!isCollection(data)) return add(nameIn(data) ?? pathName, parsed);
    for (const [key, value] of await located(parsed, file, () => membersOf(data))) {
      const member = typeof value === "string" ? { template: value } : value;
      const name = typeof key === "string" ? key : nameIn(value);
      await add(name, { data: member, lineOf: (path) => lineOf(["prompts", String(key), ...path]) }, key);
    }
  });
  return entries;
}

/** What a file of one prompt says about it. The name is its `name` key, else the file's, and is checked when stored. */
export async function readPromptDetails(file: string): Promise<PromptDetails & { readonly name: string }> {
  const parsed = await parseFile(await readBytes(file), file);
  return located(parsed, file, () => {
    const name = nameIn(parsed.data) ?? basename(file, extname(file));
    if (typeof name !== "string") {
      throw new WhetstoneError("INVALID_PROMPT", "A name must be text.", { place: { field: "name" } });
    }
    return { name: name.normalize("NFC"), ...detailsIn(isMapping(parsed.data) ? parsed.data : {}) };
  });
}

function nameIn(data: unknown): unknown {
  return isMapping(data) ? data.name : undefined;
}

function membersOf({ prompts, ...rest }: Record<string, unknown>): [string | number, unknown][] {
  const stray = Object.keys(rest).find((key) => !metadataKeys.has(key));
  if (stray !== undefined) {
    throw new WhetstoneError(
      "INVALID_PROMPT",
      `"${stray}" stands beside "prompts", where it applies to none of them.`,
      {
        place: { field: stray },
        hint: 'Put it in each prompt, or under "metadata".',
      },
    );
  }
  if (Array.isArray(prompts)) return [...prompts.entries()];
  if (isMapping(prompts)) return Object.entries(prompts);
  throw new WhetstoneError("INVALID_PROMPT", '"prompts" must be prompts by name, or a list of prompts with a "name".', {
    place: { field: "prompts" },
  });
}
