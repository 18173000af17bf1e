import { documentsOf } from "@x/core";
import type { RunsContext } from "./context.js";
import { changeRun, kinds } from "./record.js";

/** So many old runs are dealt with at a time. Every run that ends prunes, so a backlog soon goes. */
const batch = 100;

/** Keeps the latest `runs.keep` runs that have ended, and the rows of the latest `runs.keepRows`. */
export async function pruneRuns(context: RunsContext): Promise<void> {
  const { documents } = context.store;
  const { keep, keepRows } = await context.config();
  const marks = await documents.list<{ pruned?: boolean }>({ kind: kinds.ended, limit: keep + batch });
  const withRows = marks.slice(keepRows, keep).filter(({ body }) => !body.pruned);
  for (const { id, at } of withRows.slice(-batch)) {
    for (const kind of [kinds.rows, kinds.input]) await documents.remove({ kind, group: id });
    const mark = { kind: kinds.ended, id, at, body: { pruned: true } };
    await changeRun(context, id, ({ rowPages }) => (rowPages ? { rowsPruned: true } : {}), [mark]);
  }
  for (const { id, at } of marks.slice(keep)) {
    for (const kind of [kinds.rows, kinds.input]) await documents.remove({ kind, group: id });
    await documents.write([kinds.run, kinds.details, kinds.ended].map((kind) => ({ kind, id, at })));
  }
}

/** Deletes the runs of a prompt that is being deleted. A worker gives up a run that is gone at its next beat. */
export async function forgetRuns({ store: { documents } }: RunsContext, name: string): Promise<void> {
  for await (const { id } of documentsOf(documents, { kind: kinds.run, group: name })) {
    for (const kind of [kinds.rows, kinds.input]) await documents.remove({ kind, group: id });
    await documents.write([kinds.run, kinds.details, kinds.open, kinds.ended].map((kind) => ({ kind, id, at: 0 })));
  }
  await documents.write([{ kind: kinds.lock, id: name, at: 0 }]);
}
