const technical = /(^|[\s"(])--[a-z]|\bwhetstone [a-z]|\/v1\/|Authorization|Content-Type/;

/** The server's sentences without those that are meant for a terminal or a program, and without ids of versions. */
export function plainWords(text = ""): string {
  const sentences = text.replace(/@[\da-f]{10,64}\b/g, "").split(/(?<=[.!?])\s+/);
  return sentences.filter((sentence) => !technical.test(sentence)).join(" ");
}
