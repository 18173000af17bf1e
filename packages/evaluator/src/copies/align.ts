import { isGap, isMark, isUnspaced } from "./phrases.js";

/** A place in each of two plain texts. */
export type Places = readonly [a: number, b: number];

/** How far two texts agree in one direction. */
export interface Reach {
  /** The first places that are outside of the agreement. */
  readonly ends: Places;
  readonly typos: number;
  readonly numbers: number;
}

/**
 * Walks two plain texts from `start` for as long as they agree, passing over up to `edits` typos and changed numbers.
 * The agreement ends where a clause ends in both texts, or where one text ends and a word of the other does.
 */
export function reach(a: string, b: string, start: Places, step: 1 | -1, edits: number): Reach | undefined {
  let [i, j] = start;
  let [typos, numbers] = [0, 0];
  let found: Reach | undefined;
  for (;;) {
    // Most of two copies is the same letter for letter, and is passed over quickly.
    while (a.charCodeAt(i) === b.charCodeAt(j) && !isMark(a.charCodeAt(i)) && !isMark(a.charCodeAt(i + step))) {
      i += step;
      j += step;
    }
    const nextI = nextLetter(a, i, step);
    const nextJ = nextLetter(b, j, step);
    const [endedA, endedB] = [a[nextI] === undefined, b[nextJ] === undefined];
    const atEnd = (endedA && endsWord(b, j)) || (endedB && endsWord(a, i));
    if (atEnd || (isMark(a.charCodeAt(i)) && isMark(b.charCodeAt(j)))) found = { ends: [i, j], typos, numbers };
    if (atEnd) return found;
    if (a[nextI] === b[nextJ]) {
      i = nextI + step;
      j = nextJ + step;
      continue;
    }
    if (typos + numbers >= edits) return found;
    const [pastA, pastB] = [pastNumber(a, i, step), pastNumber(b, j, step)];
    if (pastA !== undefined && pastB !== undefined) {
      [i, j] = [pastA, pastB];
      numbers++;
      continue;
    }
    const from = (skip: Places): Places => [skip[0] ? nextI + skip[0] * step : i, skip[1] ? nextJ + skip[1] * step : j];
    const swapped = a[nextI] === b[nextJ + step] && a[nextI + step] === b[nextJ];
    const past = (swapped ? [swap, ...slips] : slips)
      .filter(([inA, inB]) => (!inA || isLetter(a[nextI])) && (!inB || isLetter(b[nextJ])))
      .map(from)
      .find((places) => goOnAlike(a, b, places, step));
    if (!past) return found;
    [i, j] = past;
    typos++;
  }
}

/** How many letters of each text a typo takes up: a wrong letter, a missing one, an extra one, and two swapped. */
const slips: readonly Places[] = [
  [1, 1],
  [0, 1],
  [1, 0],
];
const swap: Places = [2, 2];

function nextLetter(text: string, from: number, step: number): number {
  let at = from;
  while (isGap(text.charCodeAt(at))) at += step;
  return at;
}

/** Only a letter can be a typo, since another bracket or sign makes another formula. */
const isLetter = (character = "") => /[\p{L}\p{M}]/u.test(character);

const endsWord = (text: string, at: number) => isGap(text.charCodeAt(at)) || isUnspaced(text.charCodeAt(at));

/** Whether the next few letters agree, or both clauses end before they differ. */
function goOnAlike(a: string, b: string, [i, j]: Places, step: number): boolean {
  if (a[i] === undefined || b[j] === undefined) return false;
  for (let letters = 0; letters < 4; letters++) {
    if (isMark(a.charCodeAt(i)) && isMark(b.charCodeAt(j))) return true;
    [i, j] = [nextLetter(a, i, step), nextLetter(b, j, step)];
    if (a[i] === undefined || a[i] !== b[j]) return false;
    [i, j] = [i + step, j + step];
  }
  return true;
}

/** The place after the word at `from`, if that word holds a digit, as `#4711` and `ab-12x` do. */
function pastNumber(text: string, from: number, step: number): number | undefined {
  const inNumber = /\p{Nd}/u.test(text[from - step] ?? "");
  const start = inNumber ? from : nextLetter(text, from, step);
  let end = start;
  while (text[end] !== undefined && !endsWord(text, end)) end += step;
  const rest = step > 0 ? text.slice(start, end) : text.slice(end + 1, start + 1);
  return inNumber || /\p{Nd}/u.test(rest) ? end : undefined;
}
