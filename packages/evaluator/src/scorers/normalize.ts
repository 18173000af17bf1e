const opening = "\"'`*“”‘’«»「」 ";
const closing = `${opening}.!。۔`;

/** An answer without what does not change its meaning: case, spacing, enclosing quotes or asterisks, a full stop. */
export function normalizeAnswer(text: string): string {
  const plain = foldText(text);
  let [start, end] = [0, plain.length];
  while (start < end && opening.includes(plain.charAt(start))) start++;
  while (end > start && closing.includes(plain.charAt(end - 1))) end--;
  return plain.slice(start, end) || plain;
}

/** Arabic vowel signs and the stretching stroke, which writers add or leave out at will, and marks of direction. */
const optional = /[\u064b-\u0652\u0670]|[\u0640\u061c\u200e\u200f]/g;

/** One spelling for case, width, spacing, digits and Arabic's optional marks. Accents stay: "año" is not "ano". */
export function foldText(text: string): string {
  const plain = asciiDigits(text.normalize("NFKC")).toLowerCase();
  return plain
    .replace(optional, "")
    .replace(/[أإآٱ]/g, "ا")
    .replace(/\s+/g, " ")
    .trim();
}

/** Arabic-Indic, Persian and full-width digits, and the Arabic separators, as ASCII. */
export function asciiDigits(text: string): string {
  // Each of these runs of digits starts at a multiple of 16.
  const digits = text.replace(/[٠-٩۰-۹０-９]/g, (digit) => String(digit.charCodeAt(0) % 16));
  return digits.replaceAll("٫", ".").replaceAll("٬", ",");
}
