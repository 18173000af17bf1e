import { asText } from "@x/core";
import type { Row } from "@x/evaluator";

/** What this many different users wrote is nobody's own. */
export const commonAmong = 3;
const phraseWords = 5;

/** Whether a row may be shown to others as an example. */
export const isShareable = ({ fromUser }: Row) => !fromUser || fromUser.shareable;

/**
 * Returns a check for whether a prompt's wording quotes a user: a run of five words, a name, a number or an address
 * that only one or two users wrote. An example can be erased with its user, and wording cannot.
 */
export function createQuoteCheck(rows: readonly Row[], original: string): (wording: string) => boolean {
  if (!rows.some((row) => row.fromUser)) return () => false;
  const writers = new Map<string, string[]>();
  const free = new Set([...partsOf(original), ...wordsIn(original)]);
  for (const { input, expected = "", fromUser } of rows) {
    const texts = [...Object.values(input).flatMap(textsIn), expected];
    for (const part of texts.flatMap(partsOf)) {
      const users = writers.get(part) ?? [];
      if (!fromUser || (!users.includes(fromUser.id) && users.push(fromUser.id) >= commonAmong)) free.add(part);
      else writers.set(part, users);
    }
  }
  return (wording) => [...partsOf(wording), ...wordsIn(wording)].some((part) => writers.has(part) && !free.has(part));
}

function textsIn(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [asText(value ?? "")];
}

/** A character of a script without spaces. Each counts as half a word. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const word = new RegExp(String.raw`${unspaced.source}|(?:(?!${unspaced.source})[\p{L}\p{M}\p{N}])+`, "gu");
/** A word with a capital, within a sentence. */
const name = /(?<=[\p{L}\p{N},:] )\p{Lu}\p{Ll}{2,}/gu;
const address = /(?<![\w.+-])[\w.+-]+@[\w-]+/g;
const number = /\p{Nd}(?:[ ().-]{0,2}\p{Nd}){3,}/gu;

const wordsIn = (text: string) => text.normalize("NFKC").toLowerCase().match(word) ?? [];

/** The parts of a text by which its writer could be known, in lower case. */
function partsOf(given: string): string[] {
  const text = given.normalize("NFKC");
  const words = wordsIn(text);
  const phrases = words.flatMap((first, at) => {
    const length = unspaced.test(first) ? 2 * phraseWords : phraseWords;
    return at + length <= words.length ? words.slice(at, at + length).join(" ") : [];
  });
  const numbers = (text.match(number) ?? []).flatMap((each) => [
    each.replace(/\P{Nd}/gu, ""),
    ...(each.match(/\p{Nd}{4,}/gu) ?? []),
  ]);
  const names = [...(text.match(name) ?? []), ...(text.match(address) ?? [])];
  return [...phrases, ...numbers, ...names.map((each) => each.toLowerCase())];
}
