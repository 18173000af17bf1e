import type { FeedbackStore, RecordBatch, RecordCounts } from "@x/core";
import { isIntact } from "./checksum.js";
import { pages } from "./read.js";

/** Every record as it is stored, unchecked, a page at a time. Giving each batch in turn to `add` makes a copy. */
export async function* allRecords(store: FeedbackStore): AsyncGenerator<RecordBatch> {
  for await (const executions of pages((page) => store.executions(page))) yield { executions };
  for await (const feedback of pages((page) => store.feedback(page))) yield { feedback };
  for await (const examples of pages((page) => store.examples(page))) yield { examples };
}

export interface RecordAudit {
  readonly checked: RecordCounts;
  /** The records that do not match their checksums. */
  readonly damaged: { readonly kind: keyof RecordBatch; readonly id: string }[];
}

export async function verifyRecords(store: FeedbackStore): Promise<RecordAudit> {
  const checked = { executions: 0, feedback: 0, examples: 0 };
  const damaged: RecordAudit["damaged"] = [];
  for await (const batch of allRecords(store)) {
    for (const kind of ["executions", "feedback", "examples"] as const) {
      for (const record of batch[kind] ?? []) {
        checked[kind]++;
        if (!isIntact(record)) damaged.push({ kind, id: record.id });
      }
    }
  }
  return { checked, damaged };
}
