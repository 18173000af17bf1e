import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { hashOf } from "@x/core";
import { unlessAbsent } from "./write-file.js";

const reserved = /^(con|prn|aux|nul|com\d|lpt\d|node_modules)(\.|$)/i;
const fold = (text: string) => text.normalize("NFKC").toUpperCase().toLowerCase();

/**
 * A free path for a prompt that is the same on every file system, also on those that ignore case. The file states
 * the prompt's name, so the path need only resemble it.
 */
export async function newFileFor(folder: string, name: string): Promise<string> {
  const parts = name.split("/").map(safePart);
  const stem = parts.pop();
  let path = folder;
  for (const part of parts.slice(0, 6)) {
    const twin = (await namesIn(path)).find((each) => fold(each.name) === fold(part));
    path = join(path, !twin ? part : twin.isFile() ? `${part}~` : twin.name);
  }
  const taken = new Set((await namesIn(path)).map((each) => fold(each.name)));
  const file = taken.has(fold(`${stem}.yaml`)) ? `${stem}~${hashOf(name).slice(0, 8)}.yaml` : `${stem}.yaml`;
  return join(path, file);
}

async function namesIn(folder: string) {
  return (await unlessAbsent(readdir(folder, { withFileTypes: true }))) ?? [];
}

function safePart(part: string): string {
  // At four bytes a character, this stays within the 255 that a file's name may have.
  const short = [...part].slice(0, 50).join("");
  const safe = short.replace(/[<>:"\\|?*\p{C}]|^[. ]|[. ]$/gu, "_");
  return safe === "" || reserved.test(safe) ? `_${safe}` : safe;
}
