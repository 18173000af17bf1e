import { asText, complaintIn } from "@x/core";
import type { Row } from "@x/evaluator";

/** What this many different users wrote is nobody's own. */
export const commonAmong = 3;

/** Whether a row may be shown to others as an example. */
export const isShareable = ({ fromUser }: Row) => !fromUser || fromUser.shareable;

/**
 * Returns a check for whether a prompt's wording quotes a user: a run of words, a name, a number or an address that
 * only one or two users wrote. An example can be erased with its user, and wording cannot.
 */
export function createQuoteCheck(rows: readonly Row[], original: string): (wording: string) => boolean {
  if (!rows.some((row) => row.fromUser)) return () => false;
  const writers = new Map<string, string[]>();
  const names = new Set<string>();
  const free = new Set(everyPartOf(original));
  for (const { input, expected = "", columns, fromUser } of rows) {
    const texts = [...Object.values(input).flatMap(textsIn), expected, complaintIn(columns) ?? ""];
    for (const each of texts.flatMap(namesIn)) names.add(each);
    for (const part of texts.flatMap(everyPartOf)) {
      const users = writers.get(part) ?? [];
      if (!fromUser || (!users.includes(fromUser.id) && users.push(fromUser.id) >= commonAmong)) free.add(part);
      else writers.set(part, users);
    }
  }
  const isOwn = (part: string) => writers.has(part) && !free.has(part);
  const rareWordsIn = (phrase: string) => phrase.split(" ").filter(isOwn).length;
  return (wording) => {
    const words = wordsIn(wording);
    // In instructions, a sentence often begins after a colon.
    const named = [...words.filter((each) => names.has(each)), ...namesIn(wording.replaceAll(":", "."))];
    // A name in lower case shows only as a rare word among the neighbours that its writer gave it.
    const short = [
      ...phrasesOf(words, 2).filter((phrase) => rareWordsIn(phrase) >= 2),
      ...phrasesOf(words, 3).filter((phrase) => rareWordsIn(phrase) >= 1),
    ];
    return [...telltalesOf(wording), ...named, ...short].some(isOwn);
  };
}

function textsIn(value: unknown): string[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [asText(value ?? "")];
}

/** A character of a script without spaces. Each counts as half a word. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const word = new RegExp(String.raw`${unspaced.source}|(?:(?!${unspaced.source})[\p{L}\p{M}\p{N}])+`, "gu");
/** A word with a capital, within a sentence or under a greeting. */
const name = /(?<=[\p{L}\p{N},:] |,\r?\n)\p{Lu}\p{L}{2,}/gu;
const address = /(?<![\w.+-])[\w.+-]+@[\w-]+/g;
const number = /\p{Nd}(?:[ ().-]{0,2}\p{Nd}){3,}/gu;

const wordsIn = (text: string) => text.normalize("NFKC").toLowerCase().match(word) ?? [];

const namesIn = (text: string) => (text.normalize("NFKC").match(name) ?? []).map((each) => each.toLowerCase());

function phrasesOf(words: readonly string[], size: number): string[] {
  return words.flatMap((first, at) => {
    const length = unspaced.test(first) ? 2 * size : size;
    return at + length <= words.length ? words.slice(at, at + length).join(" ") : [];
  });
}

/** The parts of a text that are enough, each alone, to know its writer by. */
function telltalesOf(given: string): string[] {
  const text = given.normalize("NFKC").toLowerCase();
  const numbers = (text.match(number) ?? []).flatMap((each) => [
    each.replace(/\P{Nd}/gu, ""),
    ...(each.match(/\p{Nd}{4,}/gu) ?? []),
  ]);
  return [...phrasesOf(wordsIn(text), 5), ...numbers, ...(text.match(address) ?? [])];
}

function everyPartOf(text: string): string[] {
  const words = wordsIn(text);
  return [...telltalesOf(text), ...words, ...phrasesOf(words, 2), ...phrasesOf(words, 3)];
}
