import type { LangfuseContext } from "../context.js";
import type { NotKept } from "../types.js";

const [kind, id] = ["langfuse-counts", "not-kept"];
const none: NotKept = {
  otherSpans: 0,
  refusedGenerations: 0,
  refusedScores: 0,
  ignoredScores: 0,
  unmatchedScores: 0,
  ambiguousCorrections: 0,
  otherEvents: 0,
};

export async function readCounts({ store }: LangfuseContext): Promise<NotKept> {
  return { ...none, ...(await store.documents.get<NotKept>(kind, id))?.body };
}

export async function addCounts({ store }: LangfuseContext, more: Partial<NotKept>): Promise<void> {
  const added = Object.entries(more).filter(([, count]) => count > 0) as [keyof NotKept, number][];
  while (added.length > 0) {
    const stored = await store.documents.get<NotKept>(kind, id);
    const body = { ...none, ...stored?.body };
    for (const [reason, count] of added) body[reason] += count;
    if (await store.documents.write([{ kind, id, at: 0, body, expected: stored?.revision ?? null }])) return;
  }
}
