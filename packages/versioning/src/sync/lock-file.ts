import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { canonicalJson, hashOf, isSlot, messageOf, type Prompt, type PromptDetails, WhetstoneError } from "@x/core";
import { plainDetails } from "../files/details.js";
import { isMapping } from "../files/front-matter.js";
import { replaceFile, unlessAbsent } from "./write-file.js";

export const lockName = "prompts.lock";
const format = 1;
/** How many syncs a colleague's store may be behind and still be recognised. */
const remembered = 20;

/** A prompt as it was when its file and the store last agreed. */
export interface Base {
  /** The id that it had in the store of whoever synced it. Another store may know it by another. */
  readonly version: string;
  /** The fingerprint of what the file said. */
  readonly local: string;
  /** The fingerprint of what was stored. It differs from `local` where the file has includes. */
  readonly stored: string;
  /** The fingerprints cover the order of the schemas' fields. Absent without a schema, and in the lock files of older releases. */
  readonly ordered?: true;
  /** What `stored` was before, the newest first. */
  readonly earlier: readonly string[];
}

export interface LockFile {
  readonly bases: ReadonlyMap<string, Base>;
  note(name: string, base: Omit<Base, "earlier">): void;
  /** Writes only if something was noted. */
  save(): Promise<void>;
}

/** Leaves out the ids of included versions, which depend on a store's history. Lock files hold this, so it never changes. */
export function contentPrint(prompt: Prompt): string {
  const sections = prompt.sections.map((each) =>
    isSlot(each) ? each : { ...each, included: each.included?.map(({ name }) => name) },
  );
  return hashOf({ ...prompt, sections }).slice(0, 16);
}

export function fingerprint(prompt: Prompt, details: PromptDetails): string {
  return `${contentPrint(prompt)}.${hashOf(plainDetails(details)).slice(0, 8)}`;
}

export async function openLockFile(folder: string): Promise<LockFile> {
  const file = join(folder, lockName);
  const bytes = await unlessAbsent(readFile(file)).catch((cause) => {
    throw new WhetstoneError("FILE_UNREADABLE", `This cannot be read: ${messageOf(cause)}.`, {
      place: { file },
      cause,
    });
  });
  const bases = bytes ? parse(new TextDecoder().decode(bytes), file) : new Map<string, Base>();
  let changed = false;
  return {
    bases,
    note(name, base) {
      const old = bases.get(name);
      if (old?.local === base.local && old.stored === base.stored && old.ordered === base.ordered) return;
      const earlier = [...new Set(old ? [old.stored, ...old.earlier] : [])].filter((each) => each !== base.stored);
      bases.set(name, { ...base, earlier: earlier.slice(0, remembered) });
      changed = true;
    },
    async save() {
      if (!changed) return;
      // Lines apart, so that git merges changes to different prompts.
      const lines = [...bases.keys()]
        .sort()
        .map((name) => `    ${JSON.stringify(name)}:\n      ${canonicalJson(bases.get(name))}`);
      await replaceFile(
        folder,
        file,
        `{\n  "format": ${format},\n  "prompts": {\n${lines.join(",\n")}\n  }\n}\n`,
        bytes,
      );
    },
  };
}

function parse(text: string, file: string): Map<string, Base> {
  const damaged = (cause?: unknown) =>
    new WhetstoneError("INVALID_DATA", "The lock file is damaged, or holds a git conflict.", {
      place: { file },
      hint: "Keep either side of the conflict, or delete the file; prompts that differ are then reported as conflicts.",
      cause,
    });
  let data: Record<string, unknown>;
  try {
    data = Object(JSON.parse(text));
  } catch (cause) {
    throw damaged(cause);
  }
  if (typeof data.format === "number" && data.format > format) {
    const problem = `The lock file has format ${data.format}, and this release reads format ${format}.`;
    throw new WhetstoneError("STORE_TOO_NEW", problem, { place: { file }, hint: "Upgrade Whetstone." });
  }
  if (data.format !== format || !isMapping(data.prompts) || !Object.values(data.prompts).every(isBase)) throw damaged();
  return new Map(Object.entries(data.prompts as Record<string, Base>));
}

function isBase(value: unknown): boolean {
  if (!isMapping(value) || !Array.isArray(value.earlier)) return false;
  return [value.version, value.local, value.stored, ...value.earlier].every((each) => typeof each === "string");
}
