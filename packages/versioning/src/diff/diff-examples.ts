import { canonicalJson, type Examples } from "@x/core";

const mostShown = 8;
const widest = 100;

/** Compares pools as multisets, in linear time, and lists only the first few examples that came or went. */
export function diffExamples(a?: Examples, b?: Examples): string[] {
  const [before, after] = [keysOf(a), keysOf(b)];
  const [old, fresh] = [partition(before, after), partition(after, before)];
  const reordered = old.shared.some((key, at) => key !== fresh.shared[at]);
  const changes = [
    ...listed("-", old.own, "removed"),
    ...listed("+", fresh.own, "added"),
    ...(reordered ? ["+  (in a different order)"] : []),
  ];
  const [was, is] = [summaryOf(a), summaryOf(b)];
  if (was === is && changes.length === 0) return [];
  const summary = was === is ? [` ${is}`] : [...(was ? [`-${was}`] : []), ...(is ? [`+${is}`] : [])];
  return ["@@ examples @@", ...summary, ...changes];
}

function summaryOf(examples?: Examples): string | undefined {
  if (!examples) return undefined;
  const { pool, nearest, references = [] } = examples;
  const shown = nearest ? `the nearest ${nearest.count} by ${JSON.stringify(nearest.retriever)}` : "all";
  return `[examples] ${pool.length + references.length} in the pool, ${shown} shown${nearest?.shortlist ? `; they make a shortlist of ${nearest.shortlist} labels${nearest.weight === undefined ? "" : `, of weight ${nearest.weight}`}` : ""}`;
}

/** An input and its output on two lines: JSON has no line break of its own. */
function keysOf(examples?: Examples): string[] {
  const keys = (examples?.pool ?? []).map(
    ({ input, output, toolCalls }) =>
      `${canonicalJson(input)}\n${toolCalls ? `${canonicalJson(toolCalls)}\n` : ""}${JSON.stringify(output)}`,
  );
  for (const { id, at } of examples?.references ?? []) keys.splice(at, 0, `(held by reference) ${id}`);
  return keys;
}

function partition(keys: readonly string[], others: readonly string[]) {
  const unmatched = new Map<string, number>();
  for (const key of others) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const shared: string[] = [];
  const own: string[] = [];
  for (const key of keys) {
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    (left > 0 ? shared : own).push(key);
  }
  return { shared, own };
}

function listed(sign: string, keys: readonly string[], verb: string): string[] {
  const clip = (text: string) => (text.length > widest ? `${text.slice(0, widest).replace(/\p{Cs}$/u, "")}…` : text);
  const shown = keys.slice(0, keys.length > mostShown ? 3 : mostShown);
  const lines = shown.map((key) => `${sign}  ${key.split("\n").map(clip).join(" → ")}`);
  const hidden = keys.length - shown.length;
  return hidden > 0 ? [...lines, `${sign}  … and ${hidden} more (${keys.length} ${verb})`] : lines;
}
