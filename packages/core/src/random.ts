import { hashOf } from "./canonical.js";

/** A source of numbers in [0, 1), like `Math.random`. */
export type Random = () => number;

/** The same seed gives the same numbers on every machine. Not for secrets. */
export function seededRandom(seed: number | string): Random {
  const hash = hashOf(seed);
  const word = (index: number) => Number.parseInt(hash.slice(index * 8, index * 8 + 8), 16);
  let [a, b, c, counter] = [word(0), word(1), word(2), word(3)];
  // The 32-bit "small fast chaotic" generator, sfc32.
  return () => {
    const next = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + next) | 0;
    return (next >>> 0) / 2 ** 32;
  };
}

/** A copy of `items` in random order. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other] as T, result[last] as T];
  }
  return result;
}

/** Makes UUIDs of version 4: from `random`, so that a test can repeat them, or else from the system's secure source. */
export function idsFrom(random?: Random): () => string {
  if (!random) return () => crypto.randomUUID();
  const digit = (mark: string) =>
    (mark === "x" ? Math.floor(16 * random()) : 8 + Math.floor(4 * random())).toString(16);
  return () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}
