// The package's index loads every algorithm that it has; this loads one.
import { diffArrays } from "diff/lib/diff/array.js";

/** The items from `start` up to `end` of the first list give way to `items`. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly items: readonly string[];
}

/** Work is counted in steps, not by a clock, so that one input gives one result on every machine. */
export interface Effort {
  steps: number;
  /** Set once a stretch was replaced whole for want of steps. */
  coarse: boolean;
}

export const freshEffort = (): Effort => ({ steps: 2e8, coarse: false });

/** What a path of the search costs beside one comparison: it allocates. */
const stepsPerPath = 50;

export function hunksOf(a: readonly string[], b: readonly string[], effort = freshEffort()): Hunk[] {
  const [removed, added] = changedItems(a, b, effort);
  settle(a, removed, added);
  settle(b, added, removed);
  const hunks: Hunk[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; i++, j++) {
    const [start, from] = [i, j];
    while (removed[i]) i++;
    while (added[j]) j++;
    if (i > start || j > from) hunks.push({ start, end: i, items: b.slice(from, j) });
  }
  return hunks;
}

function changedItems(a: readonly string[], b: readonly string[], effort: Effort): [Uint8Array, Uint8Array] {
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const removed = new Uint8Array(a.length).fill(1, head, a.length - tail);
  const added = new Uint8Array(b.length).fill(1, head, b.length - tail);

  // An item that the other list lacks is a change for certain, and need not burden the search.
  const matchable = (own: readonly string[], other: readonly string[]) => {
    const others = new Set(other.slice(head, other.length - tail));
    const positions: number[] = [];
    for (let at = head; at < own.length - tail; at++) if (others.has(own[at] as string)) positions.push(at);
    return positions;
  };
  const [inA, inB] = [matchable(a, b), matchable(b, a)];
  if (inA.length === 0) return [removed, added];

  // Finding d edits among n items takes at most d × n comparisons, along d² paths.
  const size = inA.length + inB.length;
  const cost = (edits: number) => edits * size + edits ** 2 * stepsPerPath;
  const affordable = Math.floor((Math.sqrt(size ** 2 + 4 * stepsPerPath * effort.steps) - size) / (2 * stepsPerPath));
  const parts = diffArrays(
    inA.map((at) => a[at]),
    inB.map((at) => b[at]),
    { maxEditLength: affordable },
  );
  let [i, j, edits] = [0, 0, parts ? 0 : affordable];
  for (const part of parts ?? []) {
    if (part.removed) i += part.count;
    else if (part.added) j += part.count;
    else for (let left = part.count; left > 0; left--) removed[inA[i++] as number] = added[inB[j++] as number] = 0;
    if (part.removed || part.added) edits += part.count;
  }
  effort.steps = Math.max(0, effort.steps - cost(edits));
  effort.coarse ||= !parts;
  return [removed, added];
}

/**
 * Among repeated items, such as blank lines, a run of changes could stand in several places. This puts it opposite a
 * change of the other list, or else last, as git does. Both sides of a merge then report one edit in one place.
 */
function settle(items: readonly string[], changed: Uint8Array, other: Uint8Array): void {
  // The lists have equally many unchanged items, so the gaps between those pair up.
  const opposite = [false];
  for (const flag of other) {
    if (flag) opposite[opposite.length - 1] = true;
    else opposite.push(false);
  }
  for (let start = 0, end = 0, gap = 0; start < items.length; start = ++end, gap++) {
    while (changed[end]) end++;
    if (end === start) continue;
    const up = () => {
      [changed[--start], changed[--end]] = [1, 0];
      while (changed[start - 1]) start--;
      gap--;
    };
    let paired: number | undefined;
    for (let length = 0; length !== end - start; ) {
      length = end - start;
      while (start > 0 && items[start - 1] === items[end - 1]) up();
      paired = opposite[gap] ? gap : undefined;
      while (end < items.length && items[start] === items[end]) {
        [changed[start++], changed[end++]] = [0, 1];
        while (changed[end]) end++;
        if (opposite[++gap]) paired = gap;
      }
    }
    while (paired !== undefined && gap > paired) up();
  }
}

/** Each line with its line break, so that joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
