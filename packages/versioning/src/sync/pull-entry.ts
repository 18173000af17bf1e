import { existsSync } from "node:fs";
import type { PromptDetails } from "@x/core";
import { canonicalJson, WhetstoneError } from "@x/core";
import { type Entries, entriesIn, type PromptEntry } from "../files/entries.js";
import { yamlLines } from "../files/format-prompt.js";
import { pathName } from "../files/load-prompts.js";
import { textOf } from "../files/read-text.js";
import type { Registry } from "../registry.js";
import { printIfPushed, type Stored } from "./compare.js";
import { editText } from "./edit-text.js";
import { asPinnedIn, type Fields, fieldsFor, sectionsToWrite } from "./fields.js";
import { newFileFor } from "./file-name.js";
import { replaceFile } from "./write-file.js";

export interface Folder {
  readonly path: string;
  /** Each file as it was last read or written. */
  readonly bytes: Map<string, Uint8Array>;
  /** Keeps the comments of fields that go, too, since nobody chose to remove those. */
  readonly keepsAllComments?: boolean;
}

/** Writes a stored prompt over its entry, or to a new file. Nothing is written that does not read back as that prompt. */
export async function pullEntry(
  registry: Registry,
  folder: Folder,
  stored: Omit<Stored, "info"> & { readonly info: PromptDetails },
  entry?: PromptEntry,
): Promise<PromptEntry> {
  const { name, prompt } = stored.head;
  const sections = await sectionsToWrite(registry, prompt, entry);
  const change = (old: Fields) => fieldsFor(prompt, sections, stored.info, old);
  const read = (bytes: Uint8Array, file: string) => entriesIn(bytes, file, pathName(folder.path, file));
  const others = ({ prompts, refused }: Entries) =>
    canonicalJson([prompts.filter((each) => each.name !== name), refused.map((each) => each.error.problem)]);

  async function write(file: string, text: string, before?: Uint8Array): Promise<PromptEntry | undefined> {
    const bytes = Buffer.from(text);
    const after = await read(bytes, file);
    const written = after.prompts.find((each) => each.name === name);
    if (!written || (await printIfPushed(registry, written, asPinnedIn(registry, prompt))) !== stored.print)
      return undefined;
    // A YAML anchor can carry a change into the file's other prompts.
    if (before && others(await read(before, file)) !== others(after)) return undefined;
    await replaceFile(folder.path, file, text, before);
    folder.bytes.set(file, bytes);
    return written;
  }

  const before = entry && folder.bytes.get(entry.file);
  if (entry && before) {
    const text = await editText(textOf(before, entry.file), entry, prompt, change, folder.keepsAllComments).catch(
      (cause) => {
        throw unwritable(name, entry.file, cause);
      },
    );
    const edited = await write(entry.file, before.includes(0x0d) ? text.replaceAll("\n", "\r\n") : text, before);
    if (edited) return edited;
    if (entry.key !== undefined) throw unwritable(name, entry.file);
  }
  const file = await newFileFor(folder.path, name);
  const made = await write(file, `${yamlLines(change({ name })).join("\n")}\n`);
  if (!made) throw unwritable(name, file);
  if (entry && before) {
    await setAside(folder.path, entry.file, before).catch(async (error) => {
      await replaceFile(folder.path, file, null, folder.bytes.get(file));
      throw error;
    });
  }
  return made;
}

/** No version holds a file's comments or its licence, so its text stays, under a name that is read as no prompt. */
async function setAside(folder: string, file: string, bytes: Uint8Array): Promise<void> {
  let backup = `${file}.bak`;
  for (let count = 2; existsSync(backup); count++) backup = `${file}.${count}.bak`;
  await replaceFile(folder, backup, textOf(bytes, file));
  await replaceFile(folder, file, null, bytes);
}

function unwritable(name: string, file: string, cause?: unknown): WhetstoneError {
  return new WhetstoneError("INVALID_PROMPT", `"${name}" cannot be written here so that the file reads back right.`, {
    place: { file },
    hint: "If it shares the file or a YAML anchor with other prompts, take it out and pull it by name.",
    cause,
  });
}
