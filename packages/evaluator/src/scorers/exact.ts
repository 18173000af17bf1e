import { comparing } from "./accepted.js";
import { firstDifference, structureOf } from "./json-value.js";
import { normalizeAnswer } from "./normalize.js";
import { type Scorer, shown } from "./scorer.js";

/** 1 when the output is the answer, apart from case, spacing, enclosing quotes and a full stop. JSON is compared as data. */
export function exactMatch(): Scorer {
  return comparing("exact", (output, answer) => {
    const reason = `The answer should be exactly ${shown(answer)}.`;
    const wanted = structureOf(answer);
    const found = wanted && structureOf(output);
    if (!found) return normalizeAnswer(output) === normalizeAnswer(answer) ? { score: 1 } : { score: 0, reason };
    const path = firstDifference(found, wanted);
    if (!path) return { score: 1 };
    return { score: 0, reason: path.length > 0 ? `${reason} It differs at ${shown(path.join("."))}.` : reason };
  });
}
