import type {
  Clock,
  DocumentStore,
  JsonSchema,
  Move,
  Prompt,
  PromptDetails,
  PromptInput,
  PromptStore,
  Pushed,
  Tombstone,
  Version,
} from "@x/core";
import { memoryDocuments } from "@x/core";
import { type BranchOptions, createBranch, deleteBranch } from "./branches.js";
import { idsOf, infoOf, type ListOptions, list, type PromptInfo, remove } from "./catalog.js";
import { type CommitOptions, commit, fastForward } from "./commit.js";
import { resolveIncludes, type StandIn } from "./includes/resolve-includes.js";
import { type Use, usedBy } from "./includes/used-by.js";
import { type LabelOptions, moveLabel, type RollbackOptions, rollback } from "./labels.js";
import { type LogEntry, type LogOptions, log } from "./log.js";
import { memoryPromptStore } from "./memory-prompt-store.js";
import { type MergeOptions, type MergeResult, merge } from "./merge/merge.js";
import { checkName } from "./names.js";
import { changeRecord, checkDetails, requireOpen } from "./records.js";
import { labelled, requirePrompt, resolve, type VersionRef, withContents } from "./resolve.js";
import type { PromptSet } from "./sets.js";
import { memberOf, recordSet, setKind, setsOf } from "./sets.js";

/** Wherever an id is asked for, its first 6 or more characters will do. */
export interface Registry {
  /** The same contents as the parent's make no new version, without `allowUnchanged`: the parent is returned. */
  commit(name: string, prompt: PromptInput, options?: CommitOptions): Promise<Version>;
  /** A first commit: fails with CONFLICT if the name is in use. */
  create(
    name: string,
    prompt: PromptInput,
    options?: Omit<CommitOptions, "branch" | "parent" | "advance">,
  ): Promise<Version>;
  get(ref: VersionRef): Promise<Version>;
  info(name: string): Promise<PromptInfo>;
  /** In order of name. */
  list(options?: ListOptions): Promise<PromptInfo[]>;
  /** Replaces the details that are given, and makes no version. */
  update(name: string, details: PromptDetails): Promise<PromptInfo>;
  /** Hides a prompt from `list` and refuses changes to it. It is still served. */
  archive(name: string): Promise<PromptInfo>;
  restore(name: string): Promise<PromptInfo>;
  /** Removes every version for good. Without `force`, a prompt that has labels or is included is refused. */
  delete(name: string, options?: { readonly force?: boolean }): Promise<Tombstone>;
  /** The id that each branch points at. */
  branches(name: string): Promise<Record<string, string>>;
  createBranch(name: string, branch: string, options?: BranchOptions): Promise<Move>;
  /** Its versions stay in the log. */
  deleteBranch(name: string, branch: string, options?: Pick<BranchOptions, "author">): Promise<Move>;
  /** Merges a branch, label, number or id into a branch. A conflict is a result, and stores nothing. */
  merge(name: string, from: string, options?: MergeOptions): Promise<MergeResult>;
  /** The prompt as a commit would store it now. Where `standIn` gives a version for an include, that is used instead. */
  resolveIncludes(prompt: PromptInput, standIn?: StandIn): Promise<Prompt>;
  usedBy(name: string): Promise<Use[]>;
  /** Every version, newest first, whether or not `main` leads to it. */
  log(name: string, options?: LogOptions): Promise<LogEntry[]>;
  /** The id that each label points at. */
  labels(name: string): Promise<Record<string, string>>;
  /** Where the label is there already, `from` equals `to` and nothing is logged. */
  setLabel(name: string, label: string, versionId: string, options?: LabelOptions): Promise<Move>;
  removeLabel(name: string, label: string, options?: LabelOptions): Promise<Move>;
  /** The moves of one label, or of all labels and branches, newest first. */
  history(name: string, label?: string): Promise<Move[]>;
  /** Moves a label back by a new, logged move. Each further call goes further back. */
  rollback(name: string, options?: RollbackOptions): Promise<Move>;
  /** Moves `main` to a version that descends from its head, and says whether `main` is there now. The others of its set follow. */
  fastForward(name: string, versionId: string): Promise<boolean>;
  /** Marks versions as proven together. From then on a label that reaches or leaves one of them takes the others along. */
  recordSet(members: PromptSet): Promise<void>;
  /** The sets that a prompt is in, the newest first. */
  setsOf(name: string): Promise<PromptSet[]>;
  /** Whether applications get the head of `main`: the prompt has never had `production`, and is not kept for another label. */
  servesHead(name: string): Promise<boolean>;
  /** What `pushFolder` remembers of a prompt, after `change` if that is given. */
  pushed(name: string, change?: (pushed: Pushed) => Pushed): Promise<Pushed>;
}

export interface RegistryOptions {
  /** In memory unless given. */
  readonly store?: PromptStore;
  /** Keeps which versions form a set. In memory unless given, so give it beside a `store` that has sets. */
  readonly documents?: DocumentStore;
  readonly clock?: Clock;
  /** A JSON Schema that `metadata` must fit whenever it is given. */
  readonly metadataSchema?: JsonSchema;
  /** Sees each prompt that is about to be committed, and throws to refuse it. */
  readonly admit?: (name: string, prompt: Prompt) => Promise<void>;
}

export function createRegistry({
  store = memoryPromptStore(),
  documents = memoryDocuments(),
  clock = Date.now,
  metadataSchema,
  admit,
}: RegistryOptions = {}): Registry {
  const context = { store, documents, clock, metadataSchema, admit };
  async function info(given: string) {
    const name = await requirePrompt(store, given);
    return infoOf(store, name, (await store.records(name))[0]);
  }
  async function change(name: string, how: Parameters<typeof changeRecord>[2]) {
    await changeRecord(store, await requirePrompt(store, name), how);
    return info(name);
  }
  async function pushed(given: string, change?: (pushed: Pushed) => Pushed): Promise<Pushed> {
    const name = await requirePrompt(store, given);
    if (change) await changeRecord(store, name, (record) => ({ pushed: change(record?.pushed ?? {}) }));
    return (await store.records(name))[0]?.pushed ?? {};
  }
  return {
    pushed,
    servesHead: async (name) =>
      !(await pushed(name)).unreleased && (await store.moves(checkName(name), labelled("production"))).length === 0,
    commit: (name, prompt, options) => commit(context, name, prompt, options),
    get: async (ref) => withContents(store, await resolve(store, ref)),
    create: (name, prompt, options) => commit(context, name, prompt, options, true),
    info,
    list: (options) => list(store, options),
    async update(name, details) {
      const checked = await checkDetails(context, details);
      await requireOpen(store, await requirePrompt(store, name));
      return change(name, () => checked);
    },
    archive: (name) => change(name, (record) => ({ archivedAt: record?.archivedAt ?? clock() })),
    restore: (name) => change(name, () => ({ archivedAt: undefined })),
    async delete(name, options) {
      const tombstone = await remove(context, name, options?.force);
      await documents.remove({ kind: setKind, group: checkName(name) });
      return tombstone;
    },
    log: (name, options) => log(store, name, options),
    labels: async (name) => idsOf(await store.refs(await requirePrompt(store, name)), "label"),
    branches: async (name) => idsOf(await store.refs(await requirePrompt(store, name)), "branch"),
    createBranch: (name, branch, options) => createBranch(context, name, branch, options),
    deleteBranch: (name, branch, options) => deleteBranch(context, name, branch, options),
    merge: (name, from, options) => merge(context, name, from, options),
    resolveIncludes: (prompt, standIn) => resolveIncludes(store, prompt, standIn),
    usedBy: async (name) => usedBy(store, await requirePrompt(store, name)),
    setLabel: (name, label, id, options) => moveLabel(context, name, label, { id }, options),
    removeLabel: (name, label, options) => moveLabel(context, name, label, null, options),
    history: async (name, label) =>
      store.moves(await requirePrompt(store, name), label === undefined ? undefined : labelled(label)),
    rollback: (name, options) => rollback(context, name, options),
    async fastForward(name, versionId) {
      const isThere = await fastForward(context, name, versionId);
      const set = (await setsOf(context, checkName(name))).find(
        (each) => memberOf(each, checkName(name))?.to === versionId,
      );
      for (const member of set ?? []) await fastForward(context, member.name, member.to);
      return isThere;
    },
    recordSet: (members) => recordSet(context, members),
    setsOf: (name) => setsOf(context, name),
  };
}
