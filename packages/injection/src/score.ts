import type { Span } from "./text/fold.js";
import type { Located } from "./text/search.js";

export type Match = Located<Span & { readonly rule: string; readonly weight: number }>;

/** Weak signs add up only within this many characters of one another, or every long document would be flagged. */
const reach = 200;

/** In order of place, with each rule's overlapping matches joined. */
export function joinOverlaps<Found extends Span & { readonly rule: string }>(found: readonly Found[]): Found[] {
  const joined: Found[] = [];
  const latest = new Map<string, number>();
  for (const match of found.toSorted((a, b) => a.start - b.start)) {
    const index = latest.get(match.rule) ?? -1;
    const before = joined[index];
    if (!before || match.start >= before.end) latest.set(match.rule, joined.push(match) - 1);
    else if (match.end > before.end) joined[index] = { ...before, end: match.end };
  }
  return joined;
}

/** Groups of neighbouring matches. A group's risk counts each of its rules once, as independent evidence. */
export function groupsOf(matches: readonly Match[]): { matches: Match[]; risk: number }[] {
  const groups: Match[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const match of matches) {
    if (match.start - end > reach) groups.push([]);
    groups.at(-1)?.push(match);
    end = Math.max(end, match.end);
  }
  return groups.map((group) => {
    const weights = new Map(group.map(({ rule, weight }) => [rule, weight]));
    const harmless = [...weights.values()].reduce((chance, weight) => chance * (1 - weight), 1);
    return { matches: group, risk: Math.round((1 - harmless) * 1e6) / 1e6 };
  });
}

export const redacted = "[REDACTED]";

/** `spans` are in order of their starts. */
export function redact(text: string, spans: readonly Span[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end } of spans) {
    if (start >= copied) result += text.slice(copied, start) + redacted;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
