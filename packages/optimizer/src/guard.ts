import { asText, inputVariables, type Prompt, textOfInput } from "@x/core";
import { normalizeInput, type Row } from "@x/evaluator";
import { labelsBeside, listableLabels, mentionsIn } from "./edits/labels.js";
import { placeholderFault } from "./edits/placeholders.js";
import { textLength, textSections, wordingOf } from "./edits/sections.js";
import { createQuoteCheck, isShareable } from "./users-words.js";

export interface GuardOptions {
  readonly original: Prompt;
  readonly train: readonly Row[];
  readonly validation: readonly Row[];
  /** The most characters that a candidate's own text may have. */
  readonly maxLength: number;
}

/** Shorter values are common words, which a prompt may use whatever the rows say. */
const shortestCopy = 16;
/** A run of this many characters from a longer value is a copy of it. */
const copiedRun = 48;

/** Returns a check that gives the reason why a candidate must not be run, or nothing when it may. */
export function createGuard({
  original,
  train,
  validation,
  maxLength,
}: GuardOptions): (candidate: Prompt) => string | undefined {
  const originalText = plainText(original);
  const labels = listableLabels(train, wordingOf(original));
  const unseenLabels = labels ? labelsBeside(labels, wordingOf(original)) : [];
  const quotesUser = createQuoteCheck([...train, ...validation], wordingOf(original));
  const inputs = [...train, ...validation].flatMap((row) => Object.values(row.input).map((value) => asText(value)));
  const answers = labels ? [] : validation.flatMap((row) => row.expected ?? []);
  const findInput = copyFinder(inputs, originalText);
  const findAnswer = copyFinder(answers, originalText, 8);
  const shownBy = (prompt: Prompt) => inputVariables(prompt).filter((name) => name in (train[0]?.input ?? {}));
  const exampleKeys = (prompt: Prompt) =>
    (prompt.examples?.pool ?? []).map((example) => normalizeInput(textOfInput(example.input, shownBy(prompt))));
  const givenExamples = new Set(exampleKeys(original));

  return (candidate) => {
    const fault = placeholderFault(original, candidate);
    if (fault) return fault;

    const sections = textSections(candidate);
    const thawed = textSections(original).find(
      (frozen) =>
        frozen.frozen &&
        !sections.some((each) => each.frozen && each.role === frozen.role && each.content === frozen.content),
    );
    if (thawed) return `it changed the frozen section "${thawed.name ?? thawed.role}"`;
    if (textLength(candidate) > maxLength) return `it is longer than ${maxLength} characters`;

    const text = plainText(candidate);
    if (text !== originalText) {
      // The reason is stored and shown, so it does not repeat the words.
      if (quotesUser(wordingOf(candidate))) return "it quotes what a user wrote";
      const isNamed = mentionsIn(text);
      const dropped = unseenLabels.find((label) => !isNamed(label));
      if (dropped && labels?.some(isNamed)) return `it drops the label "${dropped}", which no training row has`;
      const input = findInput(text);
      if (input) return `it copies a row's input: "${input}"`;
      const answer = findAnswer(text);
      if (answer) return `it copies a validation answer: "${answer}"`;
    }

    if (!candidate.examples) return undefined;
    const keyOf = (row: Row) => normalizeInput(textOfInput(row.input, shownBy(candidate)));
    const allowed = new Set(train.filter(isShareable).map(keyOf));
    const added = exampleKeys(candidate).filter((key) => !allowed.has(key) && !givenExamples.has(key));
    const showsAny = (rows: readonly Row[]) => {
      const keys = new Set(rows.map(keyOf));
      return added.some((key) => keys.has(key));
    };
    if (added.length === 0) return undefined;
    if (showsAny(validation)) return "it shows a validation row as an example";
    return showsAny(train) ? "it shows a user's own text as an example" : undefined;
  };
}

const plainText = (prompt: Prompt) => normalizeInput(wordingOf(prompt));

/** Finds a piece of one of `values` in a text, unless the original prompt had it already. */
function copyFinder(
  values: readonly string[],
  original: string,
  shortest = shortestCopy,
): (text: string) => string | undefined {
  const pieces = new Set<string>();
  for (const value of values.map(normalizeInput)) {
    if (value.length < shortest) continue;
    if (value.length <= copiedRun) pieces.add(value);
    // Pieces overlap by half, so that any copy of one and a half runs holds one of them whole.
    else
      for (let at = 0; at + copiedRun <= value.length; at += copiedRun / 2) pieces.add(value.slice(at, at + copiedRun));
  }
  const lengths = [...new Set([...pieces].map((piece) => piece.length))];
  return (text) => {
    for (let at = 0; at < text.length; at++) {
      for (const length of lengths) {
        const piece = text.slice(at, at + length);
        if (pieces.has(piece) && !original.includes(piece)) return piece;
      }
    }
    return undefined;
  };
}
