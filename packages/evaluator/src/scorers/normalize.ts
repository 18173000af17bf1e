const quotes = "\"'`*„‚«»‹›「」『』《》〈〉【】 ";
const opening = `${quotes}¡`;
const closing = `${quotes}.!。۔।։።`;

/** An answer without what does not change its meaning: case, spacing, enclosing quotes or asterisks, a full stop. */
export function normalizeAnswer(text: string): string {
  const plain = foldText(text);
  // An asterisk that has no partner is not emphasis: "A*" is not "A".
  const kept = plain.indexOf("*") === plain.lastIndexOf("*") ? plain.indexOf("*") : -1;
  let [start, end] = [0, plain.length];
  while (start < end && opening.includes(plain.charAt(start))) start++;
  while (end > start && end - 1 !== kept && closing.includes(plain.charAt(end - 1))) end--;
  return plain.slice(start, end) || plain;
}

/** Arabic vowel signs and the stretching stroke, which writers add or leave out at will, and invisible marks. */
const optional = /[\u064b-\u0652\u0670]|[\u0640\u061c\u00ad\u200b\u200e\u200f\u2060]|\ufe0f/g;

/** One spelling for case, width, spacing, digits, quotes, dashes and optional marks. Accents stay: "año" is not "ano". */
export function foldText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase().replace(/ {2,}/g, " ").trim();
  // Unicode's plain forms would make "102" of "10²", and "51/2" of "5½".
  const apart = text.replace(/(?<=\d)(?=[⁰¹²³⁴-⁹⁻])/g, "^").replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, " ");
  return foldCase(asciiDigits(apart.replace(/[‘’ʼ´]/g, "'").normalize("NFKC")))
    .replace(optional, "")
    .replace(/[أإآٱ]/g, "ا")
    .replace(/[“”]/g, '"')
    .replace(/[‐‒–−]/g, "-")
    .replaceAll("⁄", "/")
    .replace(/\s+/g, " ")
    .trim();
}

/** Going by way of upper case makes "ß" meet "SS". The language is unknown, so Turkish "İ" and "ı" both meet "i". */
function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase().toLowerCase().replaceAll("i\u0307", "i").replaceAll("ς", "σ").normalize();
}

/** The digits of every script, and the Arabic separators, as ASCII. */
export function asciiDigits(text: string): string {
  const digits = text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    // Unicode keeps each script's digits together, from 0 to 9, and some of those runs follow one another.
    const code = digit.codePointAt(0) as number;
    let first = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
    return String((code - first) % 10);
  });
  return digits.replaceAll("٫", ".").replaceAll("٬", ",");
}

/** A pattern for a minus sign. The dash in "COVID-19" and in "5-3" is none. */
export const minus = String.raw`(?<![\p{Cased}\d)%°-])-`;

/** A pattern for a folded word that ends in a sign, such as a grade, a blood group, "c++" or "f#". */
export const signedWord = String.raw`(?<![\p{Ll}\d])(?:\p{Ll}+[+#]+|(?:a{1,3}|b{1,3}|c{1,3}|ab|[d-z])-)(?![\p{L}\d+#-])`;
