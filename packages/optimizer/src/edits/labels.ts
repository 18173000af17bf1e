import { labelsOf, type Row } from "@x/evaluator";
import { commonAmong } from "../users-words.js";

const plain = (text: string) =>
  text
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, " ")
    .trim()
    .toLowerCase();

/** Makes a test of whether `text` holds a label as whole words, in any case. */
export function mentionsIn(text: string): (label: string) => boolean {
  const words = ` ${plain(text)} `;
  return (label) => label.length > 1 && words.includes(` ${plain(label)} `);
}

/**
 * The labels that a prompt may list, or `undefined` where the task has none. A user's correction is a label only if
 * several users gave it, or the prompt names it: otherwise it may be a sentence about themselves.
 */
export function listableLabels(all: readonly Row[], stated: string): string[] | undefined {
  const rows = all.filter(({ expected }) => expected !== undefined);
  const isNamed = mentionsIn(stated);
  const givers = new Map<string, Set<string | undefined>>();
  for (const { expected = "", fromUser } of rows) {
    givers.set(plain(expected), (givers.get(plain(expected)) ?? new Set()).add(fromUser?.id));
  }
  const isListable = ({ expected = "" }: Row) => {
    const users = givers.get(plain(expected));
    return users?.has(undefined) || (users?.size ?? 0) >= commonAmong || isNamed(expected);
  };
  const listable = rows.filter(isListable);
  return listable.length >= 0.75 * rows.length ? labelsOf(listable) : undefined;
}

/** The further items of each list in `text` that has two or more of the `known` labels. */
export function labelsBeside(known: readonly string[], text: string): string[] {
  const keys = new Set(known.map(plain));
  const mostWords = Math.max(...known.map((label) => label.split(" ").length));
  const lines = text.split("\n");
  const bullets = lines.flatMap((line) => /^\s*(?:[-*•]|\d+[.)])\s+(.+?)(?:[:(]| [-–—] |$)/.exec(line)?.[1] ?? []);
  const sentences = lines.flatMap((line) => line.split(/[:()[\]]|[.!?。](?: |$)/)).map(itemsOf);
  const others = [bullets, ...sentences].flatMap((list) => {
    const items = list.map((item) => item.replace(/^[\s"'`*“‘]+|[\s"'`*”’]+$/g, ""));
    const isKnown = (item: string) => keys.has(plain(item));
    return items.filter(isKnown).length >= 2 ? items.filter((item) => !isKnown(item)) : [];
  });
  return [...new Set(others)].filter(
    (item) => /^[\p{L}\p{N}][^{}]*$/u.test(item) && item.split(" ").length <= mostWords,
  );

  /** The words before the first item and after the last are the rest of the sentence. */
  function itemsOf(sentence: string): string[] {
    const listing = sentence
      .trim()
      .replace(/(?:,| and) (?:and )?(?:nothing|no|only|do|never|just|with|without) .*/i, "");
    const items = listing.split(/,? (?:or|and) | ?[,;|/、،，] ?/);
    return items.map((item, at) => {
      const words = item.split(" ");
      const ends =
        at === 0
          ? words.map((_, from) => words.slice(from))
          : words.map((_, cut) => words.slice(0, words.length - cut));
      const label = ends.map((end) => end.join(" ")).find((end) => keys.has(plain(end)));
      const isEdge = (at === 0 || at === items.length - 1) && words.length > mostWords;
      return label ?? (isEdge ? (ends.at(-1)?.[0] ?? item) : item);
    });
  }
}
