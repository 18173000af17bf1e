import { isWhetstoneError, type Version } from "@x/core";
import type { PromptInfo } from "../catalog.js";
import type { PromptEntry } from "../files/entries.js";
import type { StandIn } from "../includes/resolve-includes.js";
import { same } from "../json.js";
import type { Registry } from "../registry.js";
import { type Base, contentPrint, fingerprint } from "./lock-file.js";

export type SyncState =
  "same" | "only-local" | "only-stored" | "local-newer" | "stored-newer" | "file-deleted" | "conflict";

export interface Stored {
  readonly info: PromptInfo;
  readonly head: Version;
  readonly print: string;
}

export async function storedAs(registry: Registry, name: string): Promise<Stored | undefined> {
  const info = await registry.info(name).catch(ifNotFound);
  if (!info) return undefined;
  const head = await registry.get({ name, id: info.head.id });
  return { info, head, print: fingerprint(head.prompt, info) };
}

export function ifNotFound(error: unknown): undefined {
  if (isWhetstoneError(error, "NOT_FOUND")) return undefined;
  throw error;
}

/** The fingerprint that pushing an entry would give; none while something that it includes is not stored. */
export async function printIfPushed(
  registry: Registry,
  entry: PromptEntry,
  standIn?: StandIn,
): Promise<string | undefined> {
  const whole = await registry.resolveIncludes(entry.prompt, standIn).catch(ifNotFound);
  return whole && fingerprint(whole, entry);
}

export async function compare(
  registry: Registry,
  entry?: PromptEntry,
  stored?: Stored,
  base?: Base,
): Promise<SyncState> {
  if (!entry) return base ? "file-deleted" : "only-stored";
  if (!stored) return "only-local";
  const print = await printIfPushed(registry, entry);
  if (print === stored.print) return "same";
  if (!base) {
    const { head: id } = await registry.pushed(entry.name);
    const pushed = id === stored.head.id || id === undefined ? undefined : await registry.get({ name: entry.name, id });
    return pushed && fingerprint(pushed.prompt, stored.info) === print ? "stored-newer" : "conflict";
  }
  const { fieldOrder, ...unordered } = entry.prompt;
  const isEdited = fingerprint(base.ordered ? entry.prompt : unordered, entry) !== base.local;
  if (stored.print === base.stored) {
    // A release that wrote no `ordered` sorted the fields of what it pulled. Nobody chose that order, so it is not pushed.
    const isSorted = fieldOrder && Object.values(fieldOrder).every((names) => same(names, names.toSorted()));
    return isSorted && !base.ordered && !isEdited ? "stored-newer" : "local-newer";
  }

  // The store differs from the base. It may have moved on, or be a colleague's that has yet to catch up.
  const { head } = stored;
  const isBase = ({ prompt }: Version) => base.stored.startsWith(contentPrint(prompt));
  const wasSynced = base.earlier.includes(stored.print);
  const passed = await findAncestor(registry, head, isBase);
  if (wasSynced && (isBase(head) || !passed)) return "local-newer";
  // Back at an old text: only the base's own id shows that the store went back, and not the files.
  const isAhead = wasSynced ? passed?.id === base.version : isBase(head) || passed !== undefined;
  return isAhead && !isEdited ? "stored-newer" : "conflict";
}

async function findAncestor(registry: Registry, { name, parents }: Version, matches: (version: Version) => boolean) {
  const ids = new Set(parents);
  for (const id of ids) {
    const version = await registry.get({ name, id });
    if (matches(version)) return version;
    for (const parent of version.parents) ids.add(parent);
  }
  return undefined;
}
