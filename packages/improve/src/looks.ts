import type { LookLedger } from "@x/core";
import { hashOf, type Look, memoryDocuments, type Store } from "@x/core";
import type { RowResult } from "@x/evaluator";

/** Where looks are counted. A store from `@x/store` is one. */
export type Ledger = Pick<Store, "looks" | "documents">;

/** A ledger that lasts as long as the process. */
export function memoryLedger(): Ledger {
  const [byKey, byRow] = [new Map<string, number>(), new Map<string, number>()];
  const next = (rows: readonly string[]) => 1 + rows.reduce((most, row) => Math.max(most, byRow.get(row) ?? 0), 0);
  const looks: LookLedger = {
    peek: async (rows) => next(rows),
    async record({ key, rows }) {
      const known = byKey.get(key);
      if (known !== undefined) return known;
      const number = next(rows);
      byKey.set(key, number);
      for (const row of rows) byRow.set(row, number);
      return number;
    },
  };
  return { looks, documents: memoryDocuments() };
}

const drawKind = "proof-draw";

/** One way in which a proof came out. The store keeps the latest draw for each look's key. */
interface Draw {
  /** Counts from 0. */
  readonly number: number;
  /** The baseline's scores and then the candidate's, with `null` for a row that has none. */
  readonly scores: readonly (number | null)[];
}

/**
 * Numbers a look, given the results that it has so far. A key that was seen before is a new look if any row has lost
 * the score that it had then. So a repeat from the cache and a resumed run are free, while answers that were sampled
 * anew are counted, whether a task or a scorer sampled them.
 */
export async function countLook(store: Ledger, { key, rows }: Look, results: readonly RowResult[]): Promise<number> {
  const scores = results.map(({ score }) => score ?? null);
  for (;;) {
    const stored = await store.documents.get<Draw>(drawKind, key);
    const last = stored?.body ?? { number: 0, scores: [] };
    const draw: Draw = scores.every((score, at) => (last.scores[at] ?? score) === score)
      ? { number: last.number, scores: [...scores, ...last.scores.slice(scores.length)] }
      : { number: last.number + 1, scores };
    const look = await store.looks.record({ key: draw.number === 0 ? key : hashOf([key, draw.number]), rows });
    const change = { kind: drawKind, id: key, at: 0, expected: stored?.revision ?? null, body: draw };
    if (await store.documents.write([change])) return look;
  }
}
