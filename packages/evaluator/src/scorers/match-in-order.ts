/**
 * The most of `wanted` that can each be paired with an item of its own in `groups`, keeping the order of the groups but
 * not the order within one. With one item in each group, this is the length of the longest common subsequence.
 */
export function matchedInOrder<T>(
  wanted: readonly T[],
  groups: readonly (readonly T[])[],
  fits: (wanted: T, item: T) => boolean,
): number {
  // best[n] is the most pairs that the first n of `wanted` make with the groups so far.
  let best = new Array<number>(wanted.length + 1).fill(0);
  for (const group of groups) {
    const next = [...best];
    for (const [start, before] of best.entries()) {
      // An earlier start with as many pairs behind it leaves this group more to choose from.
      if (before === best[start - 1]) continue;
      const add = pairing(group, fits);
      let pairs = before;
      const most = before + group.length;
      for (let at = start; at < wanted.length && Math.max(pairs, best[at] ?? 0) < most; at++) {
        if (add(wanted[at] as T)) pairs++;
        next[at + 1] = Math.max(next[at + 1] ?? 0, pairs);
      }
    }
    for (let at = 1; at < next.length; at++) next[at] = Math.max(next[at] ?? 0, next[at - 1] ?? 0);
    best = next;
  }
  return best.at(-1) ?? 0;
}

/** Gives a function that pairs one more value with an item, if need be by moving earlier values to other items. */
function pairing<T>(items: readonly T[], fits: (wanted: T, item: T) => boolean): (value: T) => boolean {
  const holders: (T | undefined)[] = [];
  function place(value: T, tried: Set<number>): boolean {
    const free = items.findIndex((item, at) => holders[at] === undefined && fits(value, item));
    const isFreed = (item: T, at: number) =>
      !tried.has(at) && fits(value, item) && place(holders[at] as T, tried.add(at));
    const at = free >= 0 ? free : items.findIndex(isFreed);
    if (at >= 0) holders[at] = value;
    return at >= 0;
  }
  return (value) => place(value, new Set());
}
