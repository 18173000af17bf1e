/** The positions of the `count` highest scores, highest first; ties go to the earlier position. */
export function highest(scores: Float64Array, count: number): number[] {
  if (!(count >= 1)) return [];
  const byRank = (a: number, b: number) => (scores[b] as number) - (scores[a] as number) || a - b;
  let best: number[] = [];
  let floor = -Infinity;
  for (let at = 0; at < scores.length; at++) {
    if ((scores[at] as number) <= floor) continue;
    // Pruning now and then raises the floor, so that most scores cost one comparison and no sort.
    if (best.push(at) >= 2 * count) {
      best = best.sort(byRank).slice(0, count);
      floor = scores[best.at(-1) as number] as number;
    }
  }
  return best.sort(byRank).slice(0, count);
}
