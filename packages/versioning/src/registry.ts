import type { Clock, Move, PromptInput, PromptStore, Ref, Version, VersionInfo } from "@x/core";
import { type CommitOptions, commit, fastForward } from "./commit.js";
import { type LabelOptions, moveLabel, type RollbackOptions, rollback } from "./labels.js";
import { memoryPromptStore } from "./memory-prompt-store.js";
import { labelled, requirePrompt, resolve, type VersionRef, withContents } from "./resolve.js";

export interface LogEntry extends VersionInfo {
  readonly labels: string[];
  readonly branches: string[];
}

/** Wherever an id is asked for, its first 6 or more characters will do. */
export interface Registry {
  /** The same contents as the parent's make no new version: the parent is returned. */
  commit(name: string, prompt: PromptInput, options?: CommitOptions): Promise<Version>;
  get(ref: VersionRef): Promise<Version>;
  /** Every version, newest first, whether or not `main` leads to it. */
  log(name: string): Promise<LogEntry[]>;
  /** The id that each label points at. */
  labels(name: string): Promise<Record<string, string>>;
  /** Where the label is there already, `from` equals `to` and nothing is logged. */
  setLabel(name: string, label: string, versionId: string, options?: LabelOptions): Promise<Move>;
  removeLabel(name: string, label: string, options?: LabelOptions): Promise<Move>;
  /** The moves of one label, or of all labels and branches, newest first. */
  history(name: string, label?: string): Promise<Move[]>;
  /** Moves a label back by a new, logged move. Each further call goes further back. */
  rollback(name: string, options?: RollbackOptions): Promise<Move>;
  /** Moves `main` to a version that descends from its head, and says whether `main` is there now. */
  fastForward(name: string, versionId: string): Promise<boolean>;
}

export interface RegistryOptions {
  /** In memory unless given. */
  readonly store?: PromptStore;
  readonly clock?: Clock;
}

export function createRegistry({ store = memoryPromptStore(), clock = Date.now }: RegistryOptions = {}): Registry {
  const context = { store, clock };
  const sortedRefs = async (name: string) => (await store.refs(name)).sort((a, b) => (a.ref < b.ref ? -1 : 1));
  return {
    commit: (name, prompt, options) => commit(context, name, prompt, options),
    get: async (ref) => withContents(store, await resolve(store, ref)),
    async log(given) {
      const name = await requirePrompt(store, given);
      // Refs first: whatever they point at is then among the versions, even while others commit.
      const refs = await sortedRefs(name);
      const pointingAt = (id: string, kind: Ref["kind"]) =>
        refs.filter((each) => each.id === id && each.kind === kind).map(({ ref }) => ref);
      return (await store.versions(name)).map((version) => ({
        ...version,
        labels: pointingAt(version.id, "label"),
        branches: pointingAt(version.id, "branch"),
      }));
    },
    async labels(name) {
      const refs = await sortedRefs(await requirePrompt(store, name));
      return Object.fromEntries(refs.filter(({ kind }) => kind === "label").map(({ ref, id }) => [ref, id]));
    },
    setLabel: (name, label, id, options) => moveLabel(context, name, label, { id }, options),
    removeLabel: (name, label, options) => moveLabel(context, name, label, null, options),
    history: async (name, label) =>
      store.moves(await requirePrompt(store, name), label === undefined ? undefined : labelled(label)),
    rollback: (name, options) => rollback(context, name, options),
    fastForward: (name, versionId) => fastForward(context, name, versionId),
  };
}
