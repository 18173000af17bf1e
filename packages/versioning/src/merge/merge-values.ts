import { canonicalJson } from "@x/core";
import { type Fields, isFields, keysOf, own, same } from "../json.js";
import { type Decide, mapSides, type Sides } from "./conflict.js";
import { mergeLines, mergeSequences } from "./merge-lines.js";

export type Merger = (sides: Sides<unknown>, path: string, decide: Decide) => unknown;

/** Takes the side that changed, and asks `both` only where the two changed differently. */
export function merger(both: Merger): Merger {
  return (sides, path, decide) => {
    const [base, ours, theirs] = sides;
    if (same(base, ours)) return theirs;
    return same(base, theirs) || same(ours, theirs) ? ours : both(sides, path, decide);
  };
}

export const mergeWhole = merger(([base, ours, theirs], path, decide) =>
  decide({ path, kind: "value", base, ours, theirs }),
);

export const mergeText = merger((sides, path, decide) =>
  sides.every((side) => typeof side === "string")
    ? mergeLines(sides as Sides<string>, path, decide)
    : mergeWhole(sides, path, decide),
);

/** Merges objects field by field, each in the way that `mergerOf` gives for its key. */
export function mergeFields(mergerOf: (key: string) => Merger): Merger {
  return merger((sides, path, decide) => {
    const [base = {}, ours, theirs] = sides;
    if (!isFields(base) || !isFields(ours) || !isFields(theirs)) return mergeWhole(sides, path, decide);
    const entries = keysOf(base, ours, theirs).map((key) => {
      const values = mapSides<Fields, unknown>([base, ours, theirs], (side) => own(side, key));
      return [key, mergerOf(key)(values, path ? `${path}.${key}` : key, decide)] as const;
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  });
}

/** Merges lists whose items have an identity, and whose order is not worth a conflict. */
export function mergeItems(keyOf: (item: unknown) => string, mergeItem: Merger): Merger {
  return merger((sides, path, decide) => {
    const [base = [], ours, theirs] = sides;
    if (!Array.isArray(base) || !Array.isArray(ours) || !Array.isArray(theirs)) return mergeWhole(sides, path, decide);
    const keyed = mapSides([base, ours, theirs], (items) => {
      const unique = numbering();
      return new Map(items.map((item) => [unique(keyOf(item)), item]));
    });
    return mergeKeyed(keyed, path, decide, mergeItem, (conflict) => conflict.ours);
  });
}

/** Schemas and settings. Where the order of a list has no meaning, it merges as a set. */
export const mergeData: Merger = mergeFields((key) => {
  if (key === "properties") return mergeProperties;
  return key === "description" ? mergeDescription : ["required", "enum", "stop"].includes(key) ? mergeSet : mergeData;
});
const mergeMembers = mergeItems(canonicalJson, mergeWhole);
// Data, such as a default, may have a field called "description" or "required" too.
const mergeSet: Merger = (sides, ...rest) => (isFields(sides[1]) ? mergeData : mergeMembers)(sides, ...rest);
const mergeDescription: Merger = (sides, ...rest) => (isFields(sides[1]) ? mergeData : mergeText)(sides, ...rest);

/** The fields of a schema. Their order is a conflict only where both sides changed it, and differently. */
const mergeProperties: Merger = (sides, path, decide) => {
  const merged = mergeFields(() => mergeData)(sides, path, decide);
  if (!isFields(merged) || !isFields(sides[1]) || !isFields(sides[2])) return merged;
  const names = mapSides(sides, (side) => new Map(Object.keys(side ?? {}).map((name) => [name, name])));
  const ifKept: Merger = ([, ours, theirs]) =>
    own(merged, String(ours ?? theirs)) === undefined ? undefined : (ours ?? theirs);
  const order = mergeKeyed(names, path, decide, ifKept, (conflict) => {
    const [base, ours, theirs] = [conflict.base, conflict.ours, conflict.theirs] as Sides<string[]>;
    const [inOurs, inTheirs] = [ours, theirs].map((side) => side.filter((name) => base.includes(name)));
    if (same(inTheirs, base) || same(inTheirs, inOurs)) return ours;
    return same(inOurs, base) ? theirs : decide(conflict);
  }) as string[];
  return Object.fromEntries(order.map((name) => [name, merged[name]]));
};

/** Tells equal keys apart: the second "a" becomes "a#2". */
export function numbering(): (key: string) => string {
  const counts = new Map<string, number>();
  const taken = new Set<string>();
  return (key) => {
    let [count, unique] = [counts.get(key) ?? 1, key];
    while (taken.has(unique)) unique = `${key}#${++count}`;
    counts.set(key, count);
    taken.add(unique);
    return unique;
  };
}

export function mergeKeyed(
  sides: Sides<ReadonlyMap<string, unknown>>,
  path: string,
  decide: Decide,
  mergeItem: Merger,
  decideOrder = decide,
): unknown[] {
  const kept = new Map<string, unknown>();
  for (const key of new Set([...sides[1].keys(), ...sides[2].keys()])) {
    const item = mergeItem(
      mapSides(sides, (side) => side.get(key)),
      `${path}.${key}`,
      decide,
    );
    if (item !== undefined) kept.set(key, item);
  }
  const [all, ours, theirs] = mapSides(sides, (side) => [...side.keys()].filter((key) => kept.has(key)));
  // An item that one side removed and a resolution kept counts as added by the other.
  const base = all.filter((key) => sides[1].has(key) && sides[2].has(key));
  let clean = true;
  let order = mergeSequences([base, ours, theirs], () => {
    clean = false;
    return [];
  });
  if (!clean || order.length !== kept.size || new Set(order).size !== kept.size) {
    const conflict = { path, base, ours: completed(ours, theirs), theirs: completed(theirs, ours) };
    order = decideOrder({ ...conflict, kind: "order" }) as string[];
  }
  return order.flatMap((key) => (kept.has(key) ? [kept.get(key)] : []));
}

/** `keys`, with those that only `others` has, each just before the shared key that follows it there. */
function completed(keys: readonly string[], others: readonly string[]): string[] {
  const known = new Set(keys);
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const key of others) {
    if (known.has(key)) {
      before.set(key, waiting);
      waiting = [];
    } else waiting.push(key);
  }
  return [...keys.flatMap((key) => [...(before.get(key) ?? []), key]), ...waiting];
}
