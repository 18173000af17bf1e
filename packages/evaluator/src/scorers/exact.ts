import { normalizeAnswer } from "./normalize.js";
import { comparing, type Scorer, shown } from "./scorer.js";

/** 1 when the output is the answer, apart from case, spacing, enclosing quotes and a full stop. */
export function exactMatch(): Scorer {
  return comparing("exact", ({ output, expected }) =>
    normalizeAnswer(output) === normalizeAnswer(expected)
      ? { score: 1 }
      : { score: 0, reason: `The answer should be exactly ${shown(expected)}.` },
  );
}
