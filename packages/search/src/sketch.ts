const mostParts = 64;

/** A value's first parts as text. It is bounded, so it suits cyclic and huge values, and is cheap enough for every replay. */
export function sketch(value: unknown): string {
  let left = mostParts;
  function list(items: Iterable<unknown>, write: (item: unknown) => string): string {
    let text = "";
    for (const item of items) {
      if (left <= 0) return `${text}…`;
      text += `${text && ","}${write(item)}`;
    }
    return text;
  }
  // A list that is cut short still shows its length, so that an item added at the end is noticed.
  const sized = (text: string, size: number) => (left > 0 ? text : `${text}(${size})`);
  function write(part: unknown): string {
    left--;
    if (typeof part === "string") return JSON.stringify(part);
    if (typeof part === "function") return "function";
    if (typeof part !== "object" || part === null) return String(part);
    if (part instanceof Date) return String(part.getTime());
    if (Array.isArray(part)) return sized(`[${list(part, write)}]`, part.length);
    if (part instanceof Set || part instanceof Map) return sized(`[${list(part, write)}]`, part.size);
    if (ArrayBuffer.isView(part)) return `bytes(${part.byteLength})`;
    const keys = Object.keys(part);
    return sized(`{${list(keys, (key) => `${key}:${write(Reflect.get(part, String(key)))}`)}}`, keys.length);
  }
  return write(value);
}

/** One line that is safe to print. */
export function brief(text: string, length = 100): string {
  const line = text.slice(0, length).replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ");
  return text.length > length ? `${line}…` : line;
}
