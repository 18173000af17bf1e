// Scripts written without spaces count by the character. Signs count, as "a < b" is no copy of "a > b".
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const word = new RegExp(String.raw`-?\p{N}+(?:[.,]\p{N}+)*|(?:(?![${unspaced}])[\p{L}\p{M}])+|[\p{L}\p{M}\p{S}]`, "gu");

export function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(word) ?? [];
}

export interface Wording {
  /** Each run of three words. */
  readonly phrases: readonly string[];
  /** The phrases that hold a number. A copy that differs in one of these states another fact. */
  readonly figures: readonly string[];
}

export function wordingOf(text: string): Wording {
  const words = wordsOf(text);
  const runs = words.slice(2).map((last, at) => `${words[at]} ${words[at + 1]} ${last}`);
  const phrases = runs.length > 0 ? [...new Set(runs)] : [words.join(" ") || text];
  return { phrases, figures: phrases.filter((phrase) => /\p{N}/u.test(phrase)) };
}
