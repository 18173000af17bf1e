const opening = "\"'`*“”‘’«»「」 ";
const closing = `${opening}.!。`;

/** An answer without what does not change its meaning: case, spacing, enclosing quotes or asterisks, a full stop. */
export function normalizeAnswer(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  let [start, end] = [0, plain.length];
  while (start < end && opening.includes(plain.charAt(start))) start++;
  while (end > start && closing.includes(plain.charAt(end - 1))) end--;
  return plain.slice(start, end) || plain;
}
