import { limits, WhetstoneError } from "@x/core";
import { munkres } from "munkres";
import { nothing, numberIn, type Tree } from "./tree.js";

/** Hears of each field that was wanted. `path` has no positions of lists, so all items of one share their names. */
export interface Listener {
  field(path: readonly string[], score: number): void;
  fault(path: readonly string[], wanted: Tree, found: Tree): void;
}

type IsClose = (found: number, wanted: number) => boolean;

/** Makes the function that scores a value against the one that was wanted, from 0 to 1. */
export function createMatcher(isClose: IsClose): (wanted: Tree, found: Tree, listener?: Listener) => number {
  function match(wanted: Tree, found: Tree, listener?: Listener, path: readonly string[] = []): number {
    if (wanted.fields?.size && (found.fields || found.isEmpty)) return matchFields(wanted, found, listener, path);
    if (wanted.items?.length && found.items?.length) return matchItems(wanted.items, found.items, listener, path);
    const isRight = wanted.isEmpty || found.isEmpty ? wanted.isEmpty === found.isEmpty : isSameValue(wanted, found);
    if (!isRight && listener) miss(wanted, found, listener, path);
    return Number(isRight);
  }

  function isSameValue(wanted: Tree, found: Tree): boolean {
    if (wanted.text === undefined || found.text === undefined) return false;
    if (wanted.text === found.text) return true;
    // Two texts are not read as numbers, since the versions "1.10" and "1.1" differ.
    if (typeof wanted.value !== "number" && typeof found.value !== "number") return false;
    const [a, b] = [numberIn(found), numberIn(wanted)];
    return a !== undefined && b !== undefined && isClose(a, b);
  }

  function matchFields(wanted: Tree, found: Tree, listener: Listener | undefined, path: readonly string[]): number {
    let [sum, count] = [0, 0];
    for (const [key, field] of wanted.fields ?? []) {
      const inner = listener ? [...path, key] : path;
      const score = match(field, found.fields?.get(key) ?? nothing, listener, inner);
      listener?.field(inner, score);
      [sum, count] = [sum + score, count + 1];
    }
    for (const [key, field] of found.fields ?? []) {
      if (wanted.fields?.has(key) || field.isEmpty) continue;

      listener?.fault([...path, key], nothing, field);
      count++;
    }
    // The nulls of an object that is missing altogether earn it nothing.
    return found.isEmpty && !wanted.isEmpty ? 0 : sum / count;
  }

  function matchItems(
    wanted: readonly Tree[],
    found: readonly Tree[],
    listener: Listener | undefined,
    path: readonly string[],
  ): number {
    const pairs = pairUp(wanted, found, match);
    let sum = 0;
    for (const [item, partner] of pairs) sum += match(item, partner, listener, path);
    if (listener) {
      const paired = new Set(pairs.flat());
      for (const item of wanted) if (!paired.has(item)) miss(item, nothing, listener, path);
      for (const item of found) if (!paired.has(item)) miss(nothing, item, listener, path);
    }
    return sum / Math.max(wanted.length, found.length);
  }

  return match;
}

/** Tells of a value that is wrong as a whole, and so in each field that it has. */
function miss(wanted: Tree, found: Tree, listener: Listener, path: readonly string[]): void {
  listener.fault(path, wanted, found);
  eachPath(wanted, path, (inner) => listener.field(inner, 0));
}

export function eachPath(tree: Tree, path: readonly string[], visit: (path: readonly string[]) => void): void {
  for (const item of tree.items ?? []) eachPath(item, path, visit);
  for (const [key, field] of tree.fields ?? []) {
    visit([...path, key]);
    eachPath(field, [...path, key], visit);
  }
}

/** The pairing with the highest sum of scores. Items that are written alike pair first, which keeps long lists quick. */
function pairUp(wanted: readonly Tree[], found: readonly Tree[], score: (a: Tree, b: Tree) => number): [Tree, Tree][] {
  const waiting = new Map<string, Tree[]>();
  const keyOf = (item: Tree) => item.text ?? JSON.stringify(item.value);
  for (const item of found) if (!waiting.get(keyOf(item))?.push(item)) waiting.set(keyOf(item), [item]);
  const pairs: [Tree, Tree][] = [];
  const left = wanted.filter((item) => {
    const twin = waiting.get(keyOf(item))?.pop();
    if (twin) pairs.push([item, twin]);
    return !twin;
  });
  const right = [...waiting.values()].flat();
  if (left.length === 0 || right.length === 0) return pairs;
  if (left.length * right.length > limits.listPairs) {
    throw new WhetstoneError(
      "LIMIT_EXCEEDED",
      `Lists with ${left.length} and ${right.length} items that differ are too long to pair.`,
    );
  }
  const costs = left.map((a) => Float64Array.from(right, (b) => 1 - score(a, b)));
  return [...pairs, ...munkres(costs).map(([a, b]): [Tree, Tree] => [left[a] as Tree, right[b] as Tree])];
}
