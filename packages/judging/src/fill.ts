import { type DocumentChange, WhetstoneError } from "@x/core";
import type { Answerer } from "./answer-pairs.js";
import { changeOf, type Input, type JudgingContext, kinds, placeOf } from "./stored.js";

/** After this many inputs with the same answers it returns, since those alone can settle a test that has a margin. */
const mostInputs = 40;
/** This many failures in a row are an outage, and no fault of their inputs. */
const outage = 4;

/** Has both prompts answer the next inputs, until they differ on one. */
export async function fill({ store: { documents } }: JudgingContext, id: string, answerer: Answerer): Promise<void> {
  const inputs = await documents.list<Input>({ kind: kinds.input, group: id, limit: mostInputs + outage });
  const { batch, quoted } = answerer;
  let changes: DocumentChange[] = [];
  let failures = 0;
  for (let at = 0; at < inputs.length && (at < mostInputs || failures > 0); at += batch) {
    const part = inputs.slice(at, at + batch);
    const results = await answerer.answer(
      part.map(({ body: { key, input, columns } }) => ({ key, input, columns: { ...columns, ...input }, place: {} })),
    );
    for (const [index, { body, revision }] of part.entries()) {
      const { columns: _, ...rest } = body;
      const { answers, error } = results[index] ?? {};
      failures = error ? failures + 1 : 0;
      if (error && failures >= outage)
        throw new WhetstoneError(error.code, error.message, { hint: "Every judgment is kept. Try again to go on." });
      const pair = answers ? { ...rest, answers, quoted } : { ...rest, input: {}, ...(error && { isLost: true }) };
      changes.push({ ...placeOf(kinds.input, id, body), expected: revision }, changeOf(kinds.pair, id, pair, null));
    }
    // An input is given up only once a later one has shown that the provider works.
    if (failures > 0 && at + batch < inputs.length) continue;
    // The write fails if another process answered these inputs first, or one was erased.
    if (!(await documents.write(changes))) return;
    if (changes.some(({ body }) => Object(body).answers)) return;
    changes = [];
  }
}
