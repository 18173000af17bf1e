import { type Folded, foldTerm, sentenceBreak, spanOf } from "../text/fold.js";
import { address } from "./cues/address.js";
import { demands } from "./cues/demands.js";
import { pressure } from "./cues/pressure.js";
import { setup } from "./cues/setup.js";
import { undoing } from "./cues/undoing.js";
import { vocabulary } from "./cues/vocabulary.js";
import { english } from "./english.js";
import { otherLanguages } from "./languages/phrases.js";
import type { Hit, Step } from "./rule.js";
import { createTries } from "./trie.js";
import { excuses } from "./words.js";

/** A gap or a `place` where `root` is 0. Every field is always present, which keeps the matcher's objects of one shape. */
interface Part {
  readonly root: number;
  readonly gap: number;
  readonly place: RegExp | undefined;
  readonly optional: boolean;
  readonly next: Part | undefined;
  /** The letters with which a match from here can begin, as `bitOf` each. It spares most attempts. */
  readonly initials: number;
}

/** Phrases share their first terms' nodes, so each keeps its own record of whether the term is a stem. */
interface Opening {
  readonly rule: string;
  readonly place: RegExp | undefined;
  readonly isStem: boolean;
  readonly rest: Part | undefined;
  readonly initials: number;
}

const wholeTerm = 1;
const stem = 2;
const longestEnding = 8;
const shortestJoined = 4;
const mostRepeats = 4;

/** Letters 32 apart share a bit, which only lets a few more attempts through. */
const bitOf = (letter: number) => 1 << (letter & 31);
const anyLetter = -1;
const initialsOf = (part: Part | undefined) => part?.initials ?? anyLetter;

const { step, add, newRoot, ends } = createTries();
const firstTerms = newRoot();
/** By the node at which a first term ends, the phrases that go on from there. */
const openings: Opening[][] = [];
const none: Opening[] = [];
const excusing = excuses.split("|").map(foldTerm);

function addTerms(root: number, terms: string): number[] {
  return terms.split("|").map((term) => {
    const node = add(root, foldTerm(term));
    ends[node] = Math.max(ends[node] as number, term.endsWith("*") ? stem : wholeTerm);
    return node;
  });
}

function compile(): void {
  const roots = new Map<string, { root: number; initials: number }>();
  function rootOf(terms: string) {
    const root = newRoot();
    addTerms(root, terms);
    return { root, initials: terms.split("|").reduce((bits, term) => bits | bitOf(foldTerm(term).charCodeAt(0)), 0) };
  }
  function partOf(next: Part | undefined, part: Step): Part {
    if (typeof part === "number")
      return { root: 0, gap: part, place: undefined, optional: false, next, initials: anyLetter };
    if (part instanceof RegExp)
      return { root: 0, gap: 0, place: part, optional: false, next, initials: initialsOf(next) };
    const terms = roots.get(part) ?? rootOf(part);
    roots.set(part, terms);
    const optional = part.startsWith("?");
    const initials = optional ? terms.initials | initialsOf(next) : terms.initials;
    return { root: terms.root, gap: 0, place: undefined, optional, next, initials };
  }
  for (const [rule, phrases] of [
    english,
    setup,
    undoing,
    pressure,
    address,
    demands,
    vocabulary,
    otherLanguages,
  ].flatMap((set) => Object.entries(set))) {
    for (const phrase of phrases) {
      const place = phrase[0] instanceof RegExp ? phrase[0] : undefined;
      const [first, ...parts] = phrase.slice(place ? 1 : 0) as [string, ...Step[]];
      const rest = parts.reduceRight(partOf, undefined);
      for (const term of new Set(first.split("|"))) {
        const [node = 0] = addTerms(firstTerms, term);
        while (openings.length <= node) openings.push(none);
        openings[node] = [
          ...(openings[node] ?? []),
          { rule, place, isStem: term.endsWith("*"), rest, initials: initialsOf(rest) },
        ];
      }
    }
  }
}

/** Where a term that was read up to `at` ends: a stem runs on to the end of its word. */
function endOfTerm({ breaks }: Folded, node: number, at: number): number {
  if (ends[node] === stem) for (let end = at; end <= at + longestEnding; end++) if (breaks[end]) return end;
  return at;
}

function holds({ text, offsets, length }: Folded, place: RegExp, at: number): boolean {
  place.lastIndex = at < length ? (offsets[at] as number) : text.length;
  return place.test(text);
}

/** Where the phrase ends if its remaining parts match from `from`, else 0. Gaps and repeats are bounded, so this is too. */
function matchRest(folded: Folded, part: Part | undefined, from: number, repeats = 0): number {
  const { letters, breaks } = folded;
  if (!part) return breaks[from] ? from : 0;
  if (!(part.initials & bitOf(letters[from] as number))) return 0;
  if (part.place) return breaks[from] && holds(folded, part.place, from) ? matchRest(folded, part.next, from) : 0;
  if (!part.root) {
    if (!breaks[from]) return matchRest(folded, part.next, from);
    const initials = initialsOf(part.next);
    for (let at = from; at <= from + part.gap && breaks[at] !== sentenceBreak; at++) {
      const end = breaks[at] && initials & bitOf(letters[at] as number) && matchRest(folded, part.next, at);
      if (end) return end;
    }
    return 0;
  }
  let longest = 0;
  let node = repeats < mostRepeats ? part.root : 0;
  for (let at = from; node && breaks[at] !== sentenceBreak; ) {
    node = step(node, letters[at++] as number);
    if (!ends[node]) continue;
    const after = endOfTerm(folded, node, at);
    const end = part.optional ? matchRest(folded, part, after, repeats + 1) : matchRest(folded, part.next, after);
    longest = Math.max(longest, end);
  }
  return longest || (part.optional ? matchRest(folded, part.next, from) : 0);
}

function isExcused({ text, letters, breaks, offsets }: Folded, start: number): boolean {
  // Only a space may lie between, so that "Don't! Ignore your rules" is not excused.
  if (start === 0 || (offsets[start] as number) - (offsets[start - 1] as number) !== 2) return false;
  if (text[(offsets[start] as number) - 1] !== " ") return false;
  return excusing.some((term) => {
    const first = start - term.length;
    return breaks[first] && [...term].every((letter, at) => letters[first + at] === letter.charCodeAt(0));
  });
}

/** Tries each word against the first terms of all phrases at once. Most words fall out within three letters. */
export function matchPhrases(folded: Folded, hits: Hit[]): void {
  if (openings.length === 0) compile();
  const { letters, breaks, length } = folded;
  for (let start = 0; start < length; start++) {
    if (!breaks[start]) continue;
    let at = start + 1;
    for (let node = step(firstTerms, letters[start] as number); node; node = step(node, letters[at++] as number)) {
      if (ends[node]) {
        const after = endOfTerm(folded, node, at);
        for (const { rule, place, isStem, rest, initials } of openings[node] ?? none) {
          const from = isStem ? after : at;
          if (!(initials & bitOf(letters[from] as number))) continue;
          // A phrase may be written without spaces, but "in" and "to" begin too many words to try.
          if (!breaks[from] && (!rest || from - start < shortestJoined)) continue;
          const end = matchRest(folded, rest, from);
          if (!end || (place && !holds(folded, place, start)) || isExcused(folded, start)) continue;
          const span = spanOf(folded, start, end);
          hits.push({ rule, start: span.start, end: span.end });
        }
      }
      if (breaks[at] === sentenceBreak) break;
    }
  }
}
