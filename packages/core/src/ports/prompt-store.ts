import type { Prompt } from "../prompt/prompt.js";
import type { DocumentStore } from "./document-store.js";
import type { FeedbackStore, RecordBatch } from "./feedback-store.js";
import type { Jobs } from "./jobs.js";
import type { AnswerCache, LookLedger } from "./run-stores.js";

/** A version without its contents, which may be megabytes. */
export interface VersionInfo {
  readonly name: string;
  /** `hashOf({ prompt, parents })`. The name is no part of it, so two names can hold the same id. */
  readonly id: string;
  /** Counts from 1 for each name, and on from its tombstone. A version's number is above those of its parents. */
  readonly number: number;
  readonly parents: readonly string[];
  /** `hashOf(prompt)`. */
  readonly contentHash: string;
  readonly message?: string;
  readonly author?: string;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
}

export interface Version extends VersionInfo {
  readonly prompt: Prompt;
}

/** A label or a branch, and the id of the version that it points at. */
export interface Ref {
  readonly kind: "label" | "branch";
  readonly ref: string;
  readonly id: string;
}

/** One change of a label or a branch. Without `from` it was created; without `to` it was removed. */
export interface Move {
  readonly name: string;
  readonly kind: Ref["kind"];
  readonly ref: string;
  readonly from?: string;
  readonly to?: string;
  /** Milliseconds since 1970. */
  readonly at: number;
  readonly reason?: string;
  readonly author?: string;
  /** Marks a move that undoes earlier ones, so that the next rollback goes further back. */
  readonly rollback?: true;
}

/** What people say about a prompt. It belongs to the name, and is no part of any version's id. */
export interface PromptDetails {
  readonly description?: string;
  readonly tags?: readonly string[];
  /** Free fields, as JSON. */
  readonly metadata?: Readonly<Record<string, unknown>>;
}

/** What is left of a deleted prompt. It stays when the name is used again. */
export interface Tombstone {
  /** Milliseconds since 1970. */
  readonly at: number;
  /** The name's next version takes the number after this. */
  readonly lastNumber: number;
}

/** A name has a record only once it was described, archived or deleted. */
export interface PromptRecord extends PromptDetails {
  readonly name: string;
  /** Rises with each change. */
  readonly revision: number;
  readonly archivedAt?: number;
  readonly tombstone?: Tombstone;
  readonly pushed?: Pushed;
}

/** What pushes of a folder last did with a prompt. With it, a deploy can tell which files have changed since the last. */
export interface Pushed {
  /** The last head of `main` that agreed with its file. */
  readonly head?: string;
  /** For each label that a push was given: the fingerprint of the files then, and the version that held them. */
  readonly labels?: readonly { readonly label: string; readonly files: string; readonly version: string }[];
  /** A push for another label than `production` made the prompt, so its plain name serves nothing until it has that label. */
  readonly unreleased?: boolean;
}

/** Every field that is given must hold. */
export interface VersionFilter {
  /** Lower-case hex: a whole id or its start. */
  readonly idPrefix?: string;
  readonly number?: number;
  /** Only numbers below this. */
  readonly before?: number;
  /** Only the newest so many. */
  readonly limit?: number;
}

/**
 * Keeps versions and the names that point at them. Each call is atomic. Callers compute the hashes, check the names
 * and see to it that parents and the targets of moves exist. An unknown name reads as empty.
 */
export interface PromptStore {
  /** Those that have versions, in no particular order. */
  names(): Promise<string[]>;
  /** Newest first. */
  versions(name: string, filter?: VersionFilter): Promise<VersionInfo[]>;
  contents(contentHash: string): Promise<Prompt | undefined>;
  /**
   * Stores a version under the next number; one whose name and id are known is returned as it was first stored.
   * With a `move`, both happen or neither does: where the move is stale, the result is undefined.
   */
  addVersion(version: Omit<Version, "number">, move?: Move): Promise<VersionInfo | undefined>;
  /** In no particular order. */
  refs(name: string): Promise<Ref[]>;
  /** Compare-and-swap: makes and logs the move if the ref is at `from`, and says whether it was. */
  move(move: Move): Promise<boolean>;
  /** The same for several moves, in their order: all are made or none. A ref's later moves follow on from its first. */
  moveAll(moves: readonly Move[]): Promise<boolean>;
  /** Newest first. */
  moves(name: string, filter?: Pick<Move, "kind" | "ref">): Promise<Move[]>;
  /** The record of one name, or all records, tombstones included, in no particular order. */
  records(name?: string): Promise<PromptRecord[]>;
  /** Compare-and-swap: writes the record if the stored one has the revision `expected`, or neither exists. */
  setRecord(record: PromptRecord, expected: number | undefined): Promise<boolean>;
  /**
   * Removes a name's versions, refs, moves and details, and the contents that no other name has, and leaves a
   * tombstone. Where the name has no versions, the result is undefined.
   */
  remove(name: string, at: number): Promise<Tombstone | undefined>;
}

/** All that Whetstone keeps in one database. */
export interface Store {
  readonly prompts: PromptStore;
  readonly answers: AnswerCache;
  readonly looks: LookLedger;
  readonly feedback: FeedbackStore;
  readonly documents: DocumentStore;
  readonly jobs: Jobs;
  /**
   * Stores records before it returns, for a process that can no longer wait for a promise. It throws where that fails
   * or takes over `waitMs`. With `isFinal`, the process will not go on, so a write under way may be given up.
   */
  addAtExit?(batch: Omit<RecordBatch, "examples">, options: { waitMs: number; isFinal: boolean }): void;
  /** What is wrong with a store that still answers, in a sentence that quotes nothing. `thorough` reads all of it. */
  diagnose?(options?: { readonly thorough?: boolean }): Promise<string | undefined>;
  /** Waits for the calls already made. Closing twice is harmless. */
  close(): Promise<void>;
}
