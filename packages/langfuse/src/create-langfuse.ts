import type { Move, VersionInfo } from "@x/core";
import { withDefaults } from "@x/core";
import { createRegistry } from "@x/versioning";
import type { LangfuseContext } from "./context.js";
import { createPrompt, deletePrompt, labelPrompt } from "./prompts/change.js";
import { diffForLangfuse } from "./prompts/diff.js";
import { listPrompts } from "./prompts/list.js";
import { noteKind } from "./prompts/notes.js";
import { getPrompt } from "./prompts/serve.js";
import { isFromLangfuse, langfuseWarning } from "./prompts/warning.js";
import { addCounts, readCounts } from "./records/counts.js";
import { addSpans } from "./records/generations.js";
import { settleDue } from "./records/join.js";
import { addScores } from "./records/scores.js";
import type * as Wire from "./types.js";

/** What Langfuse's routes do. The server checks the shape of what it passes. */
export interface Langfuse {
  getPrompt(name: string, choice: Wire.Choice & { readonly resolve?: boolean }): Promise<Wire.LangfusePrompt>;
  listPrompts(query: Wire.PromptQuery): Promise<{ items: Wire.LangfuseSummary[]; total: number }>;
  createPrompt(prompt: Wire.NewPrompt): Promise<Wire.LangfusePrompt>;
  labelPrompt(name: string, version: number, labels: readonly string[], author?: string): Promise<Wire.LangfusePrompt>;
  deletePrompt(name: string, choice: Wire.Choice, author?: string): Promise<void>;
  /** Says why each generation that was refused was. */
  addSpans(spans: readonly Wire.LangfuseSpan[]): Promise<string[]>;
  /** Says why each score that was refused was. */
  addScores(scores: readonly Wire.LangfuseScore[]): Promise<Map<Wire.LangfuseScore, string>>;
  /** Stores or deletes whatever has waited its time. */
  settle(): Promise<void>;
  countNotKept(counts: Partial<Wire.NotKept>): Promise<void>;
  notKept(): Promise<Wire.NotKept>;
  /** Whether a version of this prompt came by these routes, so that Langfuse's SDKs are likely to fetch it. */
  serves(name: string): Promise<boolean>;
  /** How a label's move would break an application on one of those SDKs. */
  objection(move: Pick<Move, "name" | "from" | "to">): Promise<string | undefined>;
  /** What differs between two versions for those SDKs alone. */
  diff(from: VersionInfo, to: VersionInfo): Promise<string[]>;
  /** Deletes what is kept about the versions of a prompt. */
  forget(name: string): Promise<void>;
  /** Waits for the writes under way. */
  close(): Promise<void>;
}

/** Writes that would undo each other's compare-and-swap take turns within one process. */
function takingTurns() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(work: () => Promise<T>): Promise<T> => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

export function createLangfuse(given: Pick<LangfuseContext, "store"> & Partial<LangfuseContext>): Langfuse {
  const context: LangfuseContext = withDefaults(
    {
      registry: createRegistry({ store: given.store.prompts }),
      now: Date.now,
      scoreRules: async () => ({}),
      currentRedact: async () => undefined,
      candidateOf: async () => undefined,
    },
    given,
    ["store"],
  );
  const [inTurn, commitInTurn] = [takingTurns(), takingTurns()];
  return {
    getPrompt: (name, choice) => getPrompt(context, name, choice),
    listPrompts: (query) => listPrompts(context, query),
    createPrompt: (prompt) => commitInTurn(() => createPrompt(context, prompt)),
    labelPrompt: (name, version, labels, author) => labelPrompt(context, name, version, labels, author),
    deletePrompt: (name, choice, author) => deletePrompt(context, name, choice, author),
    addSpans: (spans) => inTurn(() => addSpans(context, spans)),
    addScores: (scores) => inTurn(() => addScores(context, scores)),
    async settle() {
      while (await inTurn(() => settleDue(context)));
    },
    countNotKept: (counts) => addCounts(context, counts),
    notKept: () => readCounts(context),
    serves: (name) => isFromLangfuse(context, name),
    objection: (move) => langfuseWarning(context, move),
    diff: (from, to) => diffForLangfuse(context, from, to),
    forget: async (name) => void (await context.store.documents.remove({ kind: noteKind, group: name })),
    close: async () => void (await Promise.all([inTurn, commitInTurn].map((turn) => turn(async () => {})))),
  };
}
