/** Shorter matches between two ends are more often chance than a splitter's overlap. */
const leastOverlap = 16;

/** The length of the longest end of `first` with which `second` starts, or 0. Linear in the shorter text. */
export function overlapOf(first: string, second: string): number {
  const length = Math.min(first.length, second.length);
  if (length < leastOverlap) return 0;
  const end = first.slice(-length);
  if (!end.includes(second.slice(0, leastOverlap))) return 0;

  // Knuth, Morris and Pratt's table: the longest proper border of each start of `second`.
  const borders = new Int32Array(length);
  const step = (matched: number, code: number) => {
    let next = matched;
    while (next > 0 && second.charCodeAt(next) !== code) next = borders[next - 1] as number;
    return second.charCodeAt(next) === code ? next + 1 : 0;
  };
  for (let at = 1; at < length; at++) borders[at] = step(borders[at - 1] as number, second.charCodeAt(at));
  let matched = 0;
  for (let at = 0; at < length; at++) matched = step(matched, end.charCodeAt(at));
  return matched >= leastOverlap ? matched : 0;
}
