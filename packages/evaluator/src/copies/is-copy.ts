import { type Places, reach } from "./align.js";
import { eachPhrase, isMark, sizeOf } from "./phrases.js";

export interface Pair {
  /** Two plain texts. */
  readonly texts: readonly [a: string, b: string];
  /** A place in each where they share a rare phrase. */
  readonly anchor: Places;
  /** Their rows have different answers, so they are copies only if one text holds all of the other. */
  readonly answersDiffer: boolean;
}

/** Tells the phrases that few rows have. The others are a template's, a greeting's or the language's own. */
type IsRare = (phrase: number) => boolean;

/** A text, of which the part between `left` and `right` agrees with the other text. */
interface Side {
  readonly text: string;
  readonly left: number;
  readonly right: number;
}

/** The most rare phrases in a greeting and a signature together. */
const mostInSignature = 6;
/** A shorter text with one other letter is as likely another text. */
const smallestWithTypo = 10;
/** With fewer rare phrases beside it, the number is what a row is about. */
const fewestBesideNumber = 3;

/**
 * Whether two texts are one message. They are if they agree but for a typo or a number, and one of them has no more
 * than a greeting and a signature around that.
 */
export function isCopy(pair: Pair, isRare: IsRare): boolean {
  // Without edits first, since an edit may be spent on two greetings that only look alike.
  if (agree(pair, 0, isRare)) return true;
  const shorter = Math.min(...pair.texts.map((text) => text.length));
  return !pair.answersDiffer && agree(pair, shorter < 40 ? 1 : 2 + Math.floor(shorter / 400), isRare);
}

function agree({ texts: [a, b], anchor, answersDiffer }: Pair, edits: number, isRare: IsRare): boolean {
  const right = reach(a, b, anchor, 1, edits);
  const left = right && reach(a, b, [anchor[0] - 1, anchor[1] - 1], -1, edits - right.typos - right.numbers);
  if (!right || !left) return false;
  const one = { text: a, left: left.ends[0], right: right.ends[0] };
  const other = { text: b, left: left.ends[1], right: right.ends[1] };
  const size = sizeOf(a, one.left + 1, one.right);
  if (left.typos + right.typos > 0 && size < smallestWithTypo) return false;
  if (addedToClauses(one) + addedToClauses(other) > size / 2) return false;

  const renumbered = left.numbers + right.numbers > 0;
  const mayBeOriginal = (side: Side) => (renumbered || answersDiffer ? isWhole(side) : !asksMore(side));
  if (!mayBeOriginal(one) && !mayBeOriginal(other)) return false;

  const [ours, theirs] = [rarePhrasesOf(one, isRare), rarePhrasesOf(other, isRare)];
  const shared = [...ours.inside].filter((phrase) => theirs.inside.has(phrase)).length;
  if (shared < (renumbered ? fewestBesideNumber : 1)) return false;
  const most = Math.min(mostInSignature, shared / 2);
  return (mayBeOriginal(one) && ours.outside <= most) || (mayBeOriginal(other) && theirs.outside <= most);
}

const isWhole = ({ text, left, right }: Side) => left === 0 && right === text.length - 1;

/** A question is neither a greeting nor a signature. */
const asksMore = ({ text, left, right }: Side) =>
  text.slice(1, left + 1).includes("?") || text.includes("?", right + 1);

/** How much is added within the first and the last clause of the agreement, which may change their meaning. */
function addedToClauses({ text, left, right }: Side): number {
  let [start, end] = [left, right];
  while (!isMark(text.charCodeAt(start))) start--;
  while (!isMark(text.charCodeAt(end))) end++;
  return sizeOf(text, start, left + 1) + sizeOf(text, right, end);
}

/** The rare phrases that start within the agreement, and how many words outside of it start one. */
function rarePhrasesOf({ text, left, right }: Side, isRare: IsRare): { inside: Set<number>; outside: number } {
  const found = { inside: new Set<number>(), outside: 0 };
  let previous = 0;
  eachPhrase(text, (phrase, at) => {
    // A second phrase at one place runs to the end of the text, so it says nothing of a greeting.
    if (isRare(phrase) && at > left && at < right) found.inside.add(phrase);
    else if (isRare(phrase) && at !== previous) found.outside++;
    previous = at;
  });
  return found;
}
