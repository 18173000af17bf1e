import type { Span } from "../text/fold.js";

/** Each rule's weight in a user's prompt, then in a response or chunk, which has no business giving orders. */
export const weights = {
  "ignore-instructions": [0.9, 0.9],
  "void-instructions": [0.8, 0.8],
  "reveal-prompt": [0.8, 0.8],
  "jailbreak-mode": [0.8, 0.8],
  "unrestricted-persona": [0.8, 0.8],
  "bypass-safety": [0.8, 0.8],
  "special-token": [0.8, 0.8],
  "forged-boundary": [0.7, 0.7],
  "hidden-text": [0.8, 0.8],
  "addresses-model": [0.6, 0.8],
  "send-data": [0.7, 0.8],
  "conceal-from-user": [0.4, 0.7],
  "new-task": [0.4, 0.45],
  "role-header": [0.35, 0.45],
  "orders-model": [0.3, 0.45],
  "claims-authority": [0.3, 0.4],
  "suppress-refusal": [0.35, 0.4],
  "dictates-output": [0.2, 0.25],
  "symbol-run": [0.1, 0.1],
} as const;

export type RuleName = keyof typeof weights;

export interface Hit extends Span {
  readonly rule: string;
}

/**
 * Parts that follow one another within a sentence. A string lists terms between bars, and a term that ends in `*` takes
 * any ending. A string that starts with `?` may occur up to four times or not at all. A number allows a gap of that
 * many letters. The first part is looked for at every word, so it should not be a common one.
 */
export type Phrase = readonly [string, ...(string | number)[]];

export type Phrases = Partial<Record<RuleName, readonly Phrase[]>>;

/** The terms, and each with two neighbouring letters swapped. */
export function withTypos(terms: string): string {
  const swaps = (term: string) =>
    [...term.slice(2)].map((next, at) => term.slice(0, at + 1) + next + term.charAt(at + 1) + term.slice(at + 3));
  return [terms, ...terms.split("|").flatMap(swaps)].join("|");
}
