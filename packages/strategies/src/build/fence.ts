/** A tag name that none of `texts` opens or closes, so that text is fenced without a character of it being changed. */
export function unusedTag(name: string, texts: readonly string[]): string {
  const pattern = new RegExp(String.raw`<[\s/]*(${name}(?:-\d+)?)`, "gi");
  const used = new Set(texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]?.toLowerCase())));
  let tag = name;
  for (let count = 2; used.has(tag); count++) tag = `${name}-${count}`;
  return tag;
}

export const fenced = (tag: string, text: string) => `<${tag}>\n${text}\n</${tag}>`;
