import { WhetstoneError } from "@x/core";
import { fold, type Skeleton, skeletonOf } from "./skeleton.js";

/** The places in `original` at which a forgery is to be broken. */
type Finder = (skeleton: Skeleton, original: string) => number[];

const mark = "(quoted)";
const lineBreak = /[\n\r\v\f\u0085\u2028\u2029]/;

/**
 * Returns a function that breaks whatever reads as a source marker, as a line of `fences` or as the separator, by
 * putting "(quoted)" into it. Nothing is removed, and all other text comes back as it is.
 */
export function escaper(fences: readonly string[], separator: string): (text: string) => string {
  const linesOf = (text: string) => text.split(lineBreak).filter((line) => skeletonOf(line).text !== "");
  const finders = [
    // Some letters pass for a number ("[Source l: x]"); "[source code]" and "[Source: a newspaper]" are no markers.
    disguised("\\[[*_]{0,3}", "source", String.raw`s?[#:._*-]{0,3}\p{N}|(?:[lionvx|]|\P{ASCII}){1,3}:`),
    ...fences.flatMap(linesOf).map((line) => tag(line) ?? literal(line, false)),
    ...linesOf(separator).map((line) => tag(line) ?? literal(line, true)),
  ];
  return (text) => {
    const views = [skeletonOf(text)];
    if (/[\u{e0020}-\u{e007e}]/u.test(text)) views.push(skeletonOf(text, true));
    const cuts = new Set(views.flatMap((view) => finders.flatMap((find) => find(view, text))));
    const ends = [...cuts].sort((a, b) => a - b);
    return [0, ...ends].map((start, at) => text.slice(start, ends[at])).join(mark);
  };
}

/** An id as its marker shows it: on one line, and with no bracket that could end the marker. */
export function labelOf(id: string): string {
  const brackets: Record<string, string> = { "[": "(", "]": ")" };
  return id
    .replace(/[\p{Cc}\u2028\u2029\u{e0000}-\u{e007f}]+/gu, " ")
    .replace(/[[\]]|\P{ASCII}/gu, (character) => brackets[fold(character)] ?? character);
}

/** No table of look-alikes is complete, so half of a word's letters may be any character outside ASCII, or a digit. */
function disguised(before: string, word: string, after: string): Finder {
  const letters = [...word];
  const loose = letters.map((letter) => `(?:${letter.replace(".", "\\.")}|[\\P{ASCII}\\d$])`).join("");
  const pattern = new RegExp(`${before}(?=(${loose})(?:${after}))`, "gu");
  return ({ text, starts }) =>
    [...text.matchAll(pattern)]
      .filter(
        (match) => [...(match[1] as string)].filter((one, at) => one === letters[at]).length * 2 >= letters.length,
      )
      .map((match) => starts[match.index + 1] as number);
}

/** For a line that is an XML tag: its opening and closing forms, with or without attributes. */
function tag(line: string): Finder | undefined {
  const name = /^\s*<\/?([a-z][\w.:-]*)(?:\s[^<>]*)?>\s*$/i.exec(line)?.[1]?.toLowerCase();
  if (!name) return undefined;
  const closing = disguised("<\\\\?/", name, "");
  const opening = disguised("<", name, String.raw`/?>|[\w:-]{1,40}=["']`);
  return (skeleton, original) => [...closing(skeleton, original), ...opening(skeleton, original)];
}

/** A line that starts with a word ("Context:") is common in prose, so it counts only at the start of a line. */
function literal(line: string, wholeLine: boolean): Finder {
  const wanted = skeletonOf(line).text;
  const characters = [...wanted];
  if (characters.length < 2) {
    if (wholeLine) return () => [];
    throw new WhetstoneError("INVALID_ARGUMENT", `The line "${line}" is too short to fence the context.`, {
      hint: "Give each line of the header and footer at least two visible characters.",
    });
  }
  const middle = characters.slice(0, characters.length >> 1).join("").length;
  const anywhere = !wholeLine && !/^\p{L}/u.test(wanted);
  return ({ text, starts }, original) => {
    const breaksBefore = (at: number) =>
      at === 0 || at === text.length || lineBreak.test(original.slice(starts[at - 1], starts[at]));
    const cuts: number[] = [];
    // Matches may overlap: breaking every other one of six backticks would leave three together.
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
      const placed = anywhere || (breaksBefore(at) && (!wholeLine || breaksBefore(at + wanted.length)));
      if (placed) cuts.push(starts[at + middle] as number);
    }
    return cuts;
  };
}
