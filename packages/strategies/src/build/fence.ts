/** A tag name that none of `texts` opens or closes, so that text is fenced without a character of it being changed. */
export function unusedTag(name: string, texts: readonly string[]): string {
  const pattern = new RegExp(String.raw`<[\s/]*(${name}(?:-\d+)?)`, "gi");
  const used = new Set(texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]?.toLowerCase())));
  let tag = name;
  for (let count = 2; used.has(tag); count++) tag = `${name}-${count}`;
  return tag;
}

export function fenced(tag: string, text: string, attributes: Record<string, string | undefined> = {}): string {
  const quoted = (value: string) => JSON.stringify(value).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
  const written = Object.entries(attributes).map(([key, value]) => (value ? ` ${key}=${quoted(value)}` : ""));
  return `<${tag}${written.join("")}>\n${text}\n</${tag}>`;
}
