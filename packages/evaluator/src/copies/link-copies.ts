import { asText } from "@x/core";
import type { Row } from "../row.js";
import { isCopy } from "./is-copy.js";
import { eachPhrase, isUnspaced, plainText } from "./phrases.js";

/** One distinct input. Those that are near copies of each other form a tree, whose root is the original. */
interface Input {
  readonly row: Row;
  readonly text: string;
  /** Its answer in lower case, if all of its rows agree on it. */
  answer?: string;
  parent?: Input;
}

const longestLabel = 40;
/** Each input is looked for in the others by one phrase from each of this many stretches of it. */
const stretches = 4;

/**
 * Gives each near copy its `original`: the shortest of the rows that are one message but for a prefix such as `Re:`,
 * a reply that quotes it, a greeting, a signature, a typo or a ticket's number. Rows with different short answers are
 * never copies, and neither are rows that have only a template in common. The order of the rows does not matter.
 */
export function linkCopies(rows: readonly Row[]): Row[] {
  const inputs = new Map<string, Input>();
  for (const row of rows) {
    const answer = row.expected?.toLowerCase();
    const known = inputs.get(row.key);
    if (!known) inputs.set(row.key, { row, text: plainText(fieldsOf(row).join("\n")), answer });
    else if (known.answer !== answer) known.answer = undefined;
  }
  joinCopies([...inputs.values()]);
  return rows.map((row) => {
    const { key, group } = rootOf(inputs.get(row.key) as Input).row;
    if (key !== row.key) return { ...row, original: { key, group } };
    return row.original ? { ...row, original: undefined } : row;
  });
}

/** The key that a row shares with its copies, exact and near. */
export function familyOf(row: Row): string {
  return (row.original ?? row).key;
}

function fieldsOf({ input }: Row): string[] {
  return Object.entries(input).map(([name, value]) => asText(value ?? "", name));
}

/**
 * Whether two rows have most of their words in common in each variable. Another question beside the same passage is
 * no signature, however short it is. Values of a word or two, such as a name, an id or a date, may differ.
 */
function fieldsAgree(a: Row, b: Row): boolean {
  const [ours = [], theirs = []] = [a, b].map(fieldsOf);
  if (ours.length === 1) return true;
  return ours.every((field, at) => {
    const [one, other] = [wordsOf(field), wordsOf(theirs[at] ?? "")];
    const fewer = Math.min(one.size, other.size);
    return fewer <= 2 || [...one].filter((word) => other.has(word)).length > 0.75 * fewer;
  });
}

function wordsOf(text: string): Set<string> {
  const plain = plainText(text);
  return new Set(plain.split(/[ \n?]/).flatMap((word) => (isUnspaced(word.charCodeAt(0)) ? [...word] : word || [])));
}

/** Only inputs that share a rare phrase are compared, which keeps the work in proportion to the text. */
function joinCopies(inputs: readonly Input[]): void {
  const countOf = countPhrases(inputs);
  const mostCopies = Math.min(30, Math.max(6, inputs.length / 20));
  const isRare = (phrase: number) => countOf(phrase) <= mostCopies;

  const sought = new Map<number, { input: Input; at: number }[]>();
  for (const input of inputs) {
    const rarest: { phrase: number; at: number; count: number }[] = [];
    eachPhrase(input.text, (phrase, at) => {
      const count = countOf(phrase);
      const stretch = Math.floor((stretches * at) / input.text.length);
      if (count > 1 && count <= mostCopies && count < (rarest[stretch]?.count ?? Infinity)) {
        rarest[stretch] = { phrase, at, count };
      }
    });
    for (const { phrase, at } of rarest.filter(Boolean)) {
      const seekers = sought.get(phrase);
      if (seekers) seekers.push({ input, at });
      else sought.set(phrase, [{ input, at }]);
    }
  }

  for (const input of inputs) {
    // Two texts that were compared at one shift against each other need not be compared at it again.
    const shifts = new Map<Input, number>();
    eachPhrase(input.text, (phrase, at) => {
      for (const { input: other, at: otherAt } of (isRare(phrase) && sought.get(phrase)) || []) {
        if (rootOf(input) === rootOf(other) || shifts.get(other) === at - otherAt) continue;
        shifts.set(other, at - otherAt);
        const [one, two] = [input.answer, other.answer];
        const answersDiffer = one !== undefined && two !== undefined && one !== two;
        if (answersDiffer && Math.max(one.length, two.length) <= longestLabel) continue;
        const pair = { texts: [input.text, other.text], anchor: [at, otherAt], answersDiffer } as const;
        if (isCopy(pair, isRare) && fieldsAgree(input.row, other.row)) join(rootOf(input), rootOf(other));
      }
    });
  }
}

/** Counts in a table of bytes, where phrases that share a cell are counted together: a map would take far more room. */
function countPhrases(inputs: readonly Input[]): (phrase: number) => number {
  const letters = inputs.reduce((sum, { text }) => sum + text.length, 0);
  const counts = new Uint8ClampedArray(2 ** Math.min(26, Math.max(20, Math.ceil(Math.log2(2 * letters)))));
  const cellOf = (phrase: number) => phrase & (counts.length - 1);
  const countOf = (phrase: number) => counts[cellOf(phrase)] ?? 0;
  for (const { text } of inputs) {
    eachPhrase(text, (phrase) => {
      counts[cellOf(phrase)] = countOf(phrase) + 1;
    });
  }
  return countOf;
}

function rootOf(input: Input): Input {
  let root = input;
  while (root.parent) root = root.parent;
  if (root !== input) input.parent = root;
  return root;
}

function join(a: Input, b: Input): void {
  // A key's first eight digits choose the row's part of the split, so they must not choose the original as well.
  const order = a.text.length - b.text.length || (a.row.key.slice(8) < b.row.key.slice(8) ? -1 : 1);
  if (order < 0) b.parent = a;
  else a.parent = b;
}
