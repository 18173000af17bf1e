import { lstat, readdir, stat } from "node:fs/promises";
import { basename, extname, join, relative, sep } from "node:path";
import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import { type Entries, entriesIn, type PromptEntry } from "./entries.js";
import { isPromptFile, parserOf } from "./read-prompt-file.js";
import { readBytes } from "./read-text.js";

export interface LoadedPrompts extends Entries {
  /** What was not read: other kinds of file, hidden ones, READMEs, partials and `node_modules`. */
  readonly ignored: string[];
}

/** Reads a file, or a folder with all below it. One bad entry costs no other: it is listed under `refused`. */
export async function loadPrompts(path: string): Promise<LoadedPrompts> {
  const { prompts, refused, ignored } = await loadWithBytes(path);
  return { prompts, refused, ignored };
}

function isIgnored(name: string): boolean {
  return /^\.|^node_modules$|^readme\.(md|txt)$|^_.*\.prompt$/i.test(name);
}

/** The name that a file's place in a folder gives it. */
export function pathName(folder: string, file: string): string {
  return relative(folder, file).slice(0, -extname(file).length).split(sep).join("/");
}

/** Also returns each file as it was read, by which a writer can tell that nobody has changed it since. */
export async function loadWithBytes(path: string): Promise<LoadedPrompts & { bytes: Map<string, Uint8Array> }> {
  const found: LoadedPrompts = { prompts: [], refused: [], ignored: [] };
  const bytes = new Map<string, Uint8Array>();
  function refuse(file: string, cause: unknown, name?: string) {
    found.refused.push({ file, name, error: isWhetstoneError(cause) ? cause : unreadable(file, messageOf(cause)) });
  }
  async function read(file: string, name: string) {
    const content = await readBytes(file);
    const { prompts, refused } = await entriesIn(content, file, name);
    bytes.set(file, content);
    for (const entry of prompts) found.prompts.push(entry);
    for (const entry of refused) found.refused.push(entry);
  }
  async function visit(folder: string) {
    for (const name of (await readdir(folder)).sort()) await visitOne(join(folder, name));
  }
  async function visitOne(file: string) {
    if (isIgnored(basename(file))) return void found.ignored.push(file);
    const name = isPromptFile(file) ? pathName(path, file).normalize("NFC") : undefined;
    try {
      const kind = await stat(file);
      if (kind.isDirectory()) {
        // A link could lead back up, and the walk would never end.
        if ((await lstat(file)).isSymbolicLink()) throw unreadable(file, "links to folders are not followed");
        await visit(file);
      } else if (kind.isFile() && name !== undefined) await read(file, name);
      else found.ignored.push(file);
    } catch (cause) {
      refuse(file, cause, name);
    }
  }

  try {
    if ((await stat(path)).isDirectory()) await visit(path);
    else {
      parserOf(path);
      await read(path, basename(path, extname(path)));
    }
  } catch (cause) {
    if (isWhetstoneError(cause)) throw cause;
    throw unreadable(path, Object(cause).code === "ENOENT" ? "there is no such file or folder" : messageOf(cause));
  }
  return { ...withoutNamesakes(found), bytes };
}

/** Neither of two entries with one name can be trusted to be the one that was meant. */
function withoutNamesakes({ prompts, refused, ignored }: LoadedPrompts): LoadedPrompts {
  const byName = new Map<string, PromptEntry[]>();
  for (const entry of prompts) if (!byName.get(entry.name)?.push(entry)) byName.set(entry.name, [entry]);
  const clashes = prompts.flatMap((entry) => {
    const { name, file } = entry;
    const other = byName.get(name)?.find((each) => each !== entry);
    if (!other) return [];
    const details = { place: { file }, hint: "Rename or remove one of them." };
    return {
      file,
      name,
      error: new WhetstoneError("INVALID_PROMPT", `${other.file} has another prompt named "${name}".`, details),
    };
  });
  return {
    prompts: prompts.filter(({ name }) => byName.get(name)?.length === 1),
    refused: [...refused, ...clashes],
    ignored,
  };
}

function unreadable(file: string, reason: string): WhetstoneError {
  return new WhetstoneError("FILE_UNREADABLE", `This cannot be read: ${reason}.`, { place: { file } });
}
