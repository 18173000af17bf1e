import { type Hunk, hunksOf, linesOf } from "../diff/hunks.js";
import { type Decide, mapSides, type Sides } from "./conflict.js";

/** Three-way merge of lists. As in git, changes that overlap or touch conflict, unless they come to the same. */
export function mergeSequences(
  [base, ours, theirs]: Sides<readonly string[]>,
  onConflict: (sides: Sides<readonly string[]>, at: number) => readonly string[],
): string[] {
  const hunks = [ours, theirs]
    .flatMap((items, side) => hunksOf(base, items).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.start - b.start);
  const groups: { start: number; end: number; hunks: typeof hunks }[] = [];
  for (const hunk of hunks) {
    const last = groups.at(-1);
    if (last && hunk.start <= last.end) {
      last.hunks.push(hunk);
      last.end = Math.max(last.end, hunk.end);
    } else groups.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  const merged = groups.map(({ start, end, hunks }): Hunk => {
    const [mine = [], yours = []] = [0, 1].map((side) => hunks.filter((hunk) => hunk.side === side));
    const [a, b] = [patched(base, mine, start, end), patched(base, yours, start, end)];
    if (mine.length === 0) return { start, end, items: b };
    const agreed = yours.length === 0 || (a.length === b.length && a.every((item, at) => item === b[at]));
    return { start, end, items: agreed ? a : onConflict([base.slice(start, end), a, b], start) };
  });
  return patched(base, merged, 0, base.length);
}

function patched(base: readonly string[], hunks: readonly Hunk[], start: number, end: number): string[] {
  const pieces = hunks.flatMap((hunk, at) => [base.slice(hunks[at - 1]?.end ?? start, hunk.start), hunk.items]);
  return [...pieces, base.slice(hunks.at(-1)?.end ?? start, end)].flat();
}

export function mergeLines(texts: Sides<string>, path: string, decide: Decide): string {
  // With a last line break supplied, adding a line at the end is no change to the line before it.
  const lines = mapSides(texts, (text) => linesOf(`${text}\n`));
  const merged = mergeSequences(lines, (sides, at) => {
    const [base, ours, theirs] = mapSides(sides, (each) => each.join(""));
    const text = String(decide({ path: `${path}:${at + 1}`, kind: "text", base, ours, theirs }) ?? "");
    return [text === "" || text.endsWith("\n") ? text : `${text}\n`];
  });
  return merged.join("").slice(0, -1);
}
