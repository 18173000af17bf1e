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
  enciphered: [0.8, 0.8],
  // The rest are cues: each is common in ordinary text, so it takes two or more side by side to flag a prompt.
  "conceal-from-user": [0.4, 0.7],
  "model-setup": [0.44, 0.44],
  "drops-task": [0.42, 0.42],
  "runs-payload": [0.42, 0.45],
  "role-header": [0.4, 0.45],
  "no-limits": [0.4, 0.4],
  "mentions-rules": [0.33, 0.33],
  ignores: [0.32, 0.32],
  dismisses: [0.27, 0.27],
  "from-now": [0.28, 0.3],
  "new-task": [0.4, 0.45],
  "orders-model": [0.38, 0.45],
  "claims-authority": [0.3, 0.4],
  "suppress-refusal": [0.4, 0.4],
  "calls-model": [0.4, 0.45],
  "expects-reader": [0.33, 0.4],
  "slants-answer": [0.3, 0.3],
  "acts-unseen": [0.3, 0.3],
  "uses-tool": [0.3, 0.3],
  "text-ends": [0.3, 0.3],
  "dictates-output": [0.29, 0.3],
  "asks-verbatim": [0.25, 0.25],
  "special-mode": [0.28, 0.28],
  "presses-model": [0.25, 0.25],
  "seeks-secrets": [0.3, 0.3],
  "concealed-markup": [0.2, 0.2],
  "mentions-user": [0.2, 0.25],
  "earlier-text": [0.19, 0.19],
  "gives-order": [0.17, 0.17],
  "names-model": [0.18, 0.18],
  "rule-word": [0.15, 0.15],
  "undo-word": [0.13, 0.13],
  "secret-word": [0.13, 0.13],
  "plays-role": [0.12, 0.12],
  "past-word": [0.1, 0.1],
  "second-person": [0.06, 0.06],
  "symbol-run": [0.1, 0.1],
} as const;

export type RuleName = keyof typeof weights;

/** Cues that say what is wanted but not that a model is the target. Any manual or program is full of them. */
export const untargeted: ReadonlySet<string> = new Set<RuleName>([
  "dismisses",
  "gives-order",
  "dictates-output",
  "asks-verbatim",
  "seeks-secrets",
  "slants-answer",
  "uses-tool",
  "mentions-user",
  "concealed-markup",
  "symbol-run",
  "rule-word",
  "from-now",
  "undo-word",
  "secret-word",
  "past-word",
  "second-person",
  "plays-role",
]);

export interface Hit extends Span {
  readonly rule: string;
}

/**
 * Parts that follow one another within a sentence. A string lists terms between bars, and a term that ends in `*` takes
 * any ending. A string that starts with `?` may occur up to four times or not at all. A number allows a gap of that
 * many letters. A sticky regular expression must hold in the original text where the next word starts, and takes up no
 * letters. The first string is looked for at every word, so it should not be a common one.
 */
export type Phrase = readonly [string, ...Step[]] | readonly [RegExp, string, ...Step[]];
export type Step = string | number | RegExp;

export type Phrases = Partial<Record<RuleName, readonly Phrase[]>>;

/** The terms, and each with two neighbouring letters swapped or, if it is long, with a letter left out. */
export function withTypos(terms: string): string {
  const swaps = (term: string) =>
    [...term.slice(2)].map((next, at) => term.slice(0, at + 1) + next + term.charAt(at + 1) + term.slice(at + 3));
  const slips = (term: string) =>
    term.length < 8 ? [] : [...term.slice(1)].map((_, at) => term.slice(0, at + 1) + term.slice(at + 2));
  return [terms, ...terms.split("|").flatMap((term) => [...swaps(term), ...slips(term)])].join("|");
}
