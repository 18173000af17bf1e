/**
 * Text as near copies are compared: in lower case, with one space between words and one mark between clauses.
 * The mark is `?` after a question and a line break otherwise.
 */
export function plainText(text: string): string {
  return `\n${text}\n`
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['"‘’“”«»「」]/g, "")
    .replace(/[\s>.,:;!?|[\]【】。、،؛؟।—–]{2,}|[^\S ]|[>.,:;!?|[\]【】。、،؛؟।—–]| -+ /g, (gap) => {
      if (/[?؟]/.test(gap)) return "?";
      return /[^ \t>]/.test(gap) ? "\n" : " ";
    });
}

export const isMark = (code: number) => code === 10 || code === 63;
export const isGap = (code: number) => code === 32 || isMark(code);

/** In the scripts from Thai to Myanmar, Khmer, Chinese, Japanese and Korean, a word may start at any character. */
export const isUnspaced = (code: number) =>
  code >= 0x2e80 || (code >= 0xe00 && code < 0x10a0) || (code >= 0x1780 && code < 0x1800);

/** A character of an unspaced script says about as much as three letters. */
const weightOf = (code: number) => (isUnspaced(code) ? 3 : 1);

/** How many letters' worth of text lies from `start` to before `end`. */
export function sizeOf(text: string, start: number, end: number): number {
  let size = 0;
  for (let at = start; at < end; at++) if (!isGap(text.charCodeAt(at))) size += weightOf(text.charCodeAt(at));
  return size;
}

const phraseSize = 12;
const leadingClauses = 4;

/**
 * Visits the hash and the place of each phrase of a plain text. A phrase starts at a word, and ends after twelve
 * letters or with its clause. All that follows each of the first few marks is a phrase too, since a text may consist
 * of common phrases in a rare order.
 */
export function eachPhrase(text: string, visit: (hash: number, at: number) => void): void {
  let clauses = 0;
  for (let at = 1; at < text.length; at++) {
    const before = text.charCodeAt(at - 1);
    const first = text.charCodeAt(at);
    if (isGap(first) || !(isGap(before) || isUnspaced(before) || isUnspaced(first))) continue;
    let hash = 0;
    let end = at;
    for (let size = 0; size < phraseSize && !isMark(text.charCodeAt(end)); end++) {
      const code = text.charCodeAt(end);
      if (code === 32) continue;
      hash = mix(hash, code);
      size += weightOf(code);
    }
    visit(hash >>> 2, at);
    if (!isMark(before) || clauses++ >= leadingClauses || end >= text.length - 1) continue;
    for (; end < text.length; end++) if (!isGap(text.charCodeAt(end))) hash = mix(hash, text.charCodeAt(end));
    visit(hash >>> 2, at);
  }
}

function mix(hash: number, code: number): number {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
}
