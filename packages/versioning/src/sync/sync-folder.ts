import { stat } from "node:fs/promises";
import { isWhetstoneError, WhetstoneError } from "@x/core";
import type { PromptEntry, RefusedEntry } from "../files/entries.js";
import { loadWithBytes } from "../files/load-prompts.js";
import { checkName } from "../names.js";
import type { Registry } from "../registry.js";
import { compare, type Stored, type SyncState, storedAs } from "./compare.js";
import { deploy, type LabelOutcome } from "./deploy.js";
import { targetOf } from "./folder-includes.js";
import { fingerprint, openLockFile } from "./lock-file.js";
import { pullEntry } from "./pull-entry.js";
import type { RolledBack } from "./rolled-back.js";
import { unlessAbsent } from "./write-file.js";

export interface SyncOptions {
  readonly folder: string;
  /** Only these prompts. Naming one lets a pull bring back its deleted file. */
  readonly names?: readonly string[];
}

export interface PushOptions extends SyncOptions {
  readonly message?: string;
  readonly author?: string;
  /** Moves this label for each prompt whose file has changed since the last push with it. */
  readonly label?: string;
  /** The candidates of rollouts that were rolled back. A push with their label refuses to serve them. */
  readonly rolledBack?: readonly RolledBack[];
}

export interface SyncEntry {
  readonly name: string;
  /** `pushed` or `pulled` where this call acted; otherwise how the file and the store stand. */
  readonly state: SyncState | "pushed" | "pulled";
  readonly file?: string;
  /** The file that `file` replaced, whose format could not hold the stored version. It is kept as a `.bak` file. */
  readonly replaced?: string;
  /** The id of the head of `main`. */
  readonly version?: string;
  readonly label?: LabelOutcome;
}

export interface SyncResult {
  readonly prompts: SyncEntry[];
  readonly refused: RefusedEntry[];
}

/** Compares a folder with the store, and changes neither. */
export const folderStatus = (registry: Registry, options: SyncOptions) => sync(registry, "status", options);
/** Commits what is new or newer in the folder. */
export const pushFolder = (registry: Registry, options: PushOptions) => sync(registry, "push", options);
/** Writes what is new or newer in the store. */
export const pullFolder = (registry: Registry, options: SyncOptions) => sync(registry, "pull", options);

async function sync(registry: Registry, action: "status" | "push" | "pull", options: PushOptions): Promise<SyncResult> {
  const { folder, message, author, label, rolledBack } = options;
  const only = options.names?.map((name) => checkName(name));
  if (label !== undefined) checkName(label, "label");
  const lock = await openLockFile(folder);
  const isNew = action === "pull" && !(await unlessAbsent(stat(folder)));
  const {
    prompts: entries,
    refused,
    bytes,
  } = isNew ? { prompts: [], refused: [], bytes: new Map() } : await loadWithBytes(folder);
  const local = new Map(entries.map((entry) => [entry.name, entry]));
  const known = new Set([...local.keys(), ...(await registry.list()).map(({ name }) => name)]);
  const unreadable = new Set(refused.map(({ name }) => name));
  const unknown = only?.find((name) => !known.has(name) && !unreadable.has(name));
  if (unknown)
    throw new WhetstoneError("NOT_FOUND", `Neither ${folder} nor the store has a prompt named "${unknown}".`);

  async function push({ name, prompt, description = "", tags = [], metadata }: PromptEntry, stored?: Stored) {
    const given = { message, author, description, tags, metadata: metadata ?? (stored?.info.metadata && {}) };
    // Either call fails if somebody has committed since the comparison.
    await (stored
      ? registry.commit(name, prompt, { ...given, parent: stored.head.id })
      : registry.create(name, prompt, given));
    return storedAs(registry, name);
  }

  async function syncOne(name: string): Promise<SyncEntry> {
    const found = local.get(name);
    let entry = found;
    let stored = await storedAs(registry, name);
    const compared = await compare(registry, entry, stored, lock.bases.get(name));
    let state: SyncEntry["state"] = compared;
    let outcome: LabelOutcome | undefined;
    const isWanted = state === "only-stored" || state === "stored-newer" || (state === "file-deleted" && only);
    if (action === "push" && entry && label) {
      const deploying = { registry, label: label.normalize("NFC"), local, message, author, rolledBack, commit: push };
      ({ stored, state, label: outcome } = await deploy(deploying, entry, { stored, state: compared }));
    } else if (action === "push" && entry && (state === "only-local" || state === "local-newer")) {
      stored = await push(entry, stored);
      state = "pushed";
    } else if (action === "pull" && stored && isWanted) {
      entry = await pullEntry(registry, { path: folder, bytes }, stored, entry);
      state = "pulled";
    }
    if (entry && stored && ["same", "pushed", "pulled"].includes(state)) {
      const ordered = entry.prompt.tools || entry.prompt.outputSchema ? true : undefined;
      lock.note(name, {
        version: stored.head.id,
        local: fingerprint(entry.prompt, entry),
        stored: stored.print,
        ordered,
      });
      const head = stored.head.id;
      if (action === "push") await registry.pushed(name, (pushed) => ({ ...pushed, head }));
    }
    const replaced = found?.file === entry?.file ? undefined : found?.file;
    return { name, state, file: entry?.file, replaced, version: stored?.head.id, label: outcome };
  }

  const result: SyncResult = { prompts: [], refused };
  try {
    for (const name of includedFirst([...known].sort(), local)) {
      // A file that cannot be read may hold an edit, so its prompt is left alone.
      if ((only && !only.includes(name)) || (unreadable.has(name) && !local.has(name))) continue;
      try {
        result.prompts.push(await syncOne(name));
      } catch (error) {
        if (!isWhetstoneError(error) || error.code === "STORE_FAILED") throw error;
        const entry = local.get(name);
        result.refused.push({ name, file: entry?.file ?? folder, error: withLabelHint(error, entry) });
      }
    }
  } finally {
    if (action !== "status") await lock.save();
  }
  result.prompts.sort((a, b) => (a.name < b.name ? -1 : 1));
  return result;
}

/** Labels are not in the files, so a fresh clone meets this first. */
function withLabelHint(error: WhetstoneError, entry?: PromptEntry): WhetstoneError {
  const { code, problem, place } = error;
  const include = entry?.prompt.includes?.find(({ at }) => place?.field === `sections.${at}`)?.include;
  const { ref: label, isPinned } = targetOf(include ?? "");
  if (code !== "NOT_FOUND" || label === "main" || isPinned) return error;
  const hint = `To give the folder's prompts that label, push with --label ${label}.`;
  return new WhetstoneError(code, problem, { place, hint: [error.hint, hint].filter(Boolean).join(" ") });
}

/** A cycle ends the descent here, and the registry refuses it. */
function includedFirst(names: readonly string[], local: ReadonlyMap<string, PromptEntry>): string[] {
  const seen = new Set<string>();
  function visit(name: string): string[] {
    if (seen.has(name)) return [];
    seen.add(name);
    const included = local.get(name)?.prompt.includes?.map(({ include }) => targetOf(include).name);
    return [...(included ?? []).filter((each) => local.has(each)).flatMap(visit), name];
  }
  return names.flatMap(visit);
}
