import { canonicalJson, isSlot, type Section } from "@x/core";
import { hunksOf } from "../diff/hunks.js";
import { own } from "../json.js";
import type { Sides } from "./conflict.js";
import { type Merger, mergeFields, mergeKeyed, merger, mergeText, mergeWhole, numbering } from "./merge-values.js";

const mergeOwnSection = mergeFields((key) => (key === "content" ? mergeText : mergeWhole));

/** Included text is never blended, for it would no longer be the text of the version that it names. */
const mergeSection: Merger = (sides, ...rest) =>
  (sides.some((side) => own(side as object, "included")) ? mergeWhole : mergeOwnSection)(sides, ...rest);

export const mergeSections = merger((sides, path, decide) => {
  const [base = [], ours = [], theirs = []] = sides as Sides<readonly Section[] | undefined>;
  const unique = numbering();
  const keys = new Map<string, string>();
  /** Sections with one identity get one key, whichever side they are on. */
  function keyed(sections: readonly Section[], origins: ReadonlyMap<number, number>) {
    const repeat = numbering();
    const entries = sections.map((section, at) => {
      const origin = origins.get(at);
      const identity = nameOf(section) ?? (origin === undefined ? repeat(canonicalJson(section)) : `base ${origin}`);
      const key = keys.get(identity) ?? unique(isSlot(section) ? section.slot : (section.name ?? section.role));
      keys.set(identity, key);
      return [key, section] as const;
    });
    return new Map(entries);
  }
  const keyedSide = (side: readonly Section[]) => keyed(side, originsOf(base, side));
  return mergeKeyed([keyedSide(base), keyedSide(ours), keyedSide(theirs)], path, decide, mergeSection);
});

const nameOf = (section: Section) => (!isSlot(section) && section.name ? `name ${section.name}` : undefined);
const kindOf = (section: Section) => nameOf(section) ?? (isSlot(section) ? `slot ${section.slot}` : section.role);

/**
 * For each position of `side`, the base's section that it came from. Changed messages pair up where their roles
 * leave no doubt. Any other counts as new, so that an edit to the old one conflicts instead of landing on a stranger.
 */
function originsOf(base: readonly Section[], side: readonly Section[]): Map<number, number> {
  const origins = new Map<number, number>();
  const last = { start: base.length, end: base.length, items: [] };
  let [from, at] = [0, 0];
  for (const { start, end, items } of [...hunksOf(base.map(canonicalJson), side.map(canonicalJson)), last]) {
    while (from < start) origins.set(at++, from++);
    const olds = byKind(base, start, end);
    for (const [kind, positions] of byKind(side, at, at + items.length)) {
      const old = olds.get(kind);
      if (old?.length !== positions.length) continue;
      for (const [index, position] of positions.entries()) origins.set(position, old[index] as number);
    }
    [from, at] = [end, at + items.length];
  }
  return origins;
}

function byKind(sections: readonly Section[], start: number, end: number): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (let at = start; at < end; at++) {
    const kind = kindOf(sections[at] as Section);
    if (!positions.get(kind)?.push(at)) positions.set(kind, [at]);
  }
  return positions;
}
