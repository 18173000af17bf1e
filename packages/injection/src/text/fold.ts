import { isAccent, isUnspaced, lettersOf } from "./letters.js";

export interface Span {
  /** In UTF-16 code units, as `String.prototype.slice` takes them. */
  readonly start: number;
  readonly end: number;
}

/** A text reduced to its plain letters. Spacing is kept beside them, so that a phrase matches however it is spaced. */
export interface Folded {
  readonly text: string;
  readonly length: number;
  readonly letters: Uint16Array;
  /** What lies before each letter: 0, `wordBreak` or `sentenceBreak`. */
  readonly breaks: Uint8Array;
  /** Where each letter is in `text`. */
  readonly offsets: Int32Array;
  /** Where `text` has a character that may begin markup, an escape or hidden text. */
  readonly marks: readonly number[];
  /** Where `text` has a stretch without spaces that is long enough to hold an encoded phrase. */
  readonly runs: readonly Span[];
}

const wordBreak = 1;
export const sentenceBreak = 2;
const shortestRun = 16;

// What a code unit is, learnt when first met. Any higher value is the letter that it folds to.
const unknown = 0;
const space = 1;
const separator = 2;
const stop = 3;
const mark = 4;
const accent = 5;
const unspaced = 6;
const several = 7;
const kinds = new Uint16Array(0x10000);
const expansions = new Map<number, string>();

function kindOf(char: string): number {
  if (/[\ud800-\udfff]/.test(char)) return several;
  if (char === "\x1b" || /[<[#=:!%&\\"{＜［\p{Cf}]/u.test(char)) return mark;
  if (/\s/.test(char)) return space;
  if (/[.?。！？؟।]/.test(char)) return stop;
  if (isAccent(char)) return accent;
  const letters = lettersOf(char);
  if (letters.length !== 1) return letters ? several : separator;
  return isUnspaced(char) ? unspaced : letters.charCodeAt(0);
}

function expansionOf(point: number): string {
  // The planes in between hold only rare ideographs and private characters, which would swell the cache.
  if (point >= 0x20000 && point >> 7 !== 0xe0000 >> 7) return "";
  const letters = expansions.get(point) ?? lettersOf(String.fromCodePoint(point));
  expansions.set(point, letters);
  return letters;
}

const allocate = (size: number) => ({
  letters: new Uint16Array(size),
  breaks: new Uint8Array(size),
  offsets: new Int32Array(size),
});
// Allocating would cost more than scanning a short text does.
const shared = allocate(2 ** 16);

/** Folds in one pass. The letters are valid only until the next call. */
export function fold(text: string, size = text.length + 64): Folded {
  const { letters, breaks, offsets } = size <= shared.letters.length ? shared : allocate(size);
  const marks: number[] = [];
  const runs: Span[] = [];
  const table = kinds;
  let length = 0;
  let pending = wordBreak;
  let runStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const kind = table[code] as number;
    if (kind > several) {
      letters[length] = kind;
      breaks[length] = pending;
      offsets[length++] = at;
      pending = 0;
    } else if (kind === space) {
      if (at - runStart >= shortestRun) runs.push({ start: runStart, end: at });
      runStart = at + 1;
      pending ||= wordBreak;
    } else if (kind === unknown) {
      table[code] = kindOf(text.charAt(at--));
    } else if (kind === several || kind === unspaced) {
      const point = text.codePointAt(at) as number;
      const expansion = expansionOf(point);
      if (length + expansion.length + text.length - at >= letters.length) return fold(text, text.length * 3 + 64);
      if (code === 0xdb40) marks.push(at);
      const apart = kind === unspaced || !expansion;
      if (apart) pending ||= wordBreak;
      for (let index = 0; index < expansion.length; index++) {
        letters[length] = expansion.charCodeAt(index);
        breaks[length] = pending;
        offsets[length++] = at;
        pending = apart ? wordBreak : 0;
      }
      if (point > 0xffff) at++;
    } else if (kind !== accent) {
      if (kind === mark) marks.push(at);
      // A full stop with no space after it may only be dressing, as in "ignore.all.rules".
      const ends = (kind === stop || code === 0x21) && (code > 0x7f || text.charCodeAt(at + 1) <= 0x20);
      pending = ends ? sentenceBreak : pending || wordBreak;
    }
  }
  if (text.length - runStart >= shortestRun) runs.push({ start: runStart, end: text.length });
  breaks[length] = sentenceBreak;
  return { text, length, letters, breaks, offsets, marks, runs };
}

/** The part of the text that the letters from `first` up to `end` came from. */
export function spanOf({ text, offsets }: Folded, first: number, end: number): Span {
  const last = offsets[end - 1] as number;
  return { start: offsets[first] as number, end: last + ((text.codePointAt(last) as number) > 0xffff ? 2 : 1) };
}

export const foldTerm = (term: string) => [...term].map((char) => expansionOf(char.codePointAt(0) as number)).join("");
