import { wellFormed } from "../text.js";

const [nul, mark] = ["\0", "\x01"];
const [escapedNul, escapedMark] = ["\x01\x01", "\x01\x02"];

/** PostgreSQL's text cannot hold U+0000. This escape keeps texts distinct and in order, and never touches JSON. */
export function toColumn(given: unknown): unknown {
  const value = wellFormed(given);
  if (typeof value !== "string" || !(value.includes(nul) || value.includes(mark))) return value;
  return value.replaceAll(mark, escapedMark).replaceAll(nul, escapedNul);
}

export function fromColumn(text: string): string {
  return text.includes(mark) ? text.replaceAll(escapedNul, nul).replaceAll(escapedMark, mark) : text;
}
