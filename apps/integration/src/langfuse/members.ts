import type { Context } from "../context.js";
import { createPrompt, deletePrompt, labelPrompt } from "./prompts/change.js";
import { listPrompts } from "./prompts/list.js";
import { getPrompt } from "./prompts/serve.js";
import { addCounts, readCounts } from "./records/counts.js";
import { addSpans } from "./records/generations.js";
import { settleDue } from "./records/join.js";
import { addScores } from "./records/scores.js";
import type * as Wire from "./types.js";

/** What the server's Langfuse routes do. They check the shape of what they pass. */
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
}

/** Writes that would undo each other's compare-and-swap take turns within one process. */
function takingTurns({ closing }: Context) {
  let last: Promise<unknown> = Promise.resolve();
  closing.push(async () => void (await last));
  return <T>(work: () => Promise<T>): Promise<T> => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

export function langfuseOf(context: Context): Langfuse {
  const [inTurn, commitInTurn] = [takingTurns(context), takingTurns(context)];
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
  };
}
