const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const runs = new RegExp(
  String.raw`([${unspaced}]+)|(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])+|\p{Extended_Pictographic}`,
  "gu",
);

/** Accents, Hebrew and Arabic vowel marks and the Arabic stretching stroke, all of which writers often leave out. */
const optionalMarks = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}\p{sc=Arabic}\u0640])\p{Mn}+|\u0640|\p{VS}/gu;

/** The Arabic article, alone or after a one-letter conjunction or preposition. */
const arabicArticle = /^[وف]?(?:[بك]?ال|لل)(?=..)/;

/**
 * The terms of a text: its words, and in scripts without spaces its characters and their pairs. `Intl.Segmenter` is
 * not used because its dictionaries differ between releases of Node, and a proven prompt must keep its examples.
 */
export function termsOf(text: string): string[] {
  const lower = text.normalize("NFKD").toLowerCase();
  if (/^\p{ASCII}*$/u.test(lower)) return lower.match(/[a-z0-9]+/g) ?? [];
  const plain = lower.replace(optionalMarks, "").normalize("NFC").replaceAll("ى", "ي").replaceAll("ة", "ه");
  const terms: string[] = [];
  for (const [word, run] of plain.matchAll(runs)) {
    if (!run) terms.push(word.replace(arabicArticle, ""));
    let previous = "";
    for (const character of run ?? "") {
      terms.push(character);
      if (previous) terms.push(previous + character);
      previous = character;
    }
  }
  return terms;
}
