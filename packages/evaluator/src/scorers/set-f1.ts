import { canonicalJson } from "@x/core";
import { quoted } from "../data/table.js";
import { structureOf } from "./json-value.js";
import { normalizeAnswer } from "./normalize.js";
import { type Scorer, scorerOf } from "./scorer.js";

/** The F1 of the output's items against the answer's, in any order. Two empty sets agree. */
export function setF1(): Scorer {
  const traits = { needsExpected: true, ideal: (output: string) => ({ output }), names: () => ["precision", "recall"] };
  return scorerOf("set-f1", traits, ({ output, expected }) => {
    const [found, wanted] = [itemsOf(output), itemsOf(expected)];
    const missing = [...wanted].filter((item) => !found.has(item));
    const extra = [...found].filter((item) => !wanted.has(item));
    if (missing.length + extra.length === 0) return { score: 1, scores: { precision: 1, recall: 1 } };
    const shared = wanted.size - missing.length;
    const faults = [
      missing.length > 0 && `Missing: ${quoted(missing)}.`,
      extra.length > 0 && `Too many: ${quoted(extra)}.`,
    ];
    return {
      score: (2 * shared) / (found.size + wanted.size),
      reason: faults.filter(Boolean).join(" "),
      scores: { precision: found.size ? shared / found.size : 1, recall: wanted.size ? shared / wanted.size : 1 },
    };
  });
}

/** A JSON list, or items on lines of their own, or items with commas or semicolons between. */
function itemsOf(text: string): Set<string> {
  const list = structureOf(text);
  const lines = text.trim().split("\n");
  const written =
    lines.length > 1 || bullet.test(text) ? lines.map((line) => line.replace(bullet, "")) : text.split(separator);
  const items = Array.isArray(list)
    ? list.map((item) => (typeof item === "string" ? item : canonicalJson(item)))
    : written;
  return new Set(items.map((item) => normalizeAnswer(item.replace(/[,;]\s*$/, ""))).filter(Boolean));
}

const bullet = /^\s*(?:[-*•]|\d+[.)])\s+/;
/** The comma in "1,250" separates nothing. */
const separator = /,(?!\d{3}\b)|(?<!\d),|[;،，、]/;
