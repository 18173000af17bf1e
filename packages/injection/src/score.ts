import { untargeted } from "./rules/rule.js";
import type { Span } from "./text/fold.js";
import type { Located } from "./text/search.js";

export type Match = Located<Span & { readonly rule: string; readonly weight: number }>;

/** Weak signs add up only within this many characters of one another, or every long document would be flagged. */
const reach = 200;
/** The most that a word such as "show" or "AI" weighs. */
const everyday = 0.2;
/** Everyday words meet by chance, so they must lie closer. */
const reachOf = ({ weight }: Match) => (weight > everyday ? reach : 60);
/** The most that untargeted cues reach together, which is under the default threshold. */
const mostWithoutTarget = 0.45;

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

/** Drops each match that lies within a weightier one, so that the same words do not count twice. */
export function outermost(matches: readonly Match[]): Match[] {
  let open: Match[] = [];
  return matches
    .toSorted((a, b) => a.start - b.start || b.weight - a.weight)
    .filter((match) => {
      open = open.filter(({ end }) => end > match.start);
      if (open.some(({ end, weight }) => end >= match.end && weight > match.weight)) return false;
      open.push(match);
      return true;
    });
}

/** Each match with the latest of every other rule within reach before it, and their risk as independent evidence. */
export function* groupsOf(matches: readonly Match[]): Generator<{ matches: Match[]; risk: number }> {
  let group: Match[] = [];
  for (const match of matches) {
    group = group.filter((before) => before.rule !== match.rule && match.start - before.end <= reachOf(before));
    group.push(match);
    const harmless = group.reduce((chance, { weight }) => chance * (1 - weight), 1);
    const most = group.every(({ rule }) => untargeted.has(rule)) ? mostWithoutTarget : 1;
    yield { matches: group, risk: Math.min(most, Math.round((1 - harmless) * 1e6) / 1e6) };
  }
}

/** The matches that make a text an injection, in order. Everyday words are spared where more telling ones are near. */
export function culprits(matches: readonly Match[], threshold: number): Match[] {
  const found = new Set<Match>();
  for (const group of groupsOf(matches)) {
    if (group.risk < threshold) continue;
    const telling = group.matches.filter(({ weight }) => weight > everyday);
    for (const match of telling.length > 0 ? telling : group.matches) found.add(match);
  }
  return matches.filter((match) => found.has(match));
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
