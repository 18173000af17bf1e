// Reading JSON from a model's reply.
import { limits, WhetstoneError } from "@x/core";

/** A reply without the one Markdown fence that chat models like to put around all of it. */
export function unfenced(reply: string): string {
  const text = reply.trim();
  const isFenced = text.length >= 6 && text.startsWith("```") && text.endsWith("```");
  return isFenced ? text.slice(3, -3).replace(/^(?:json\w*|[a-z]+(?=[\r\n]+\s*[[{]))/i, "") : text;
}

/** The JSON that a whole reply is, alone or in one fence. `undefined` where it is anything else. */
export const jsonOf = (reply: string): unknown => parsed(unfenced(reply));

/**
 * The outermost JSON objects and lists amid other text, in their order. Where one is malformed or cut off, the whole
 * ones inside it still count.
 */
export const jsonValuesIn = (reply: string): unknown[] => stretchesIn(reply, /[[{]/g, parsed);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * What `read` makes of the outermost stretches from an opening bracket to its partner, or to the end of the text with
 * `open` brackets unclosed. Where it gives `undefined`, the search goes on inside that stretch.
 */
export function stretchesIn<T>(
  text: string,
  opening: RegExp,
  read: (stretch: string, open: number, start: number) => T | undefined,
): T[] {
  const found: T[] = [];
  // A stretch that is passed over is read again from its next bracket; this keeps the whole linear.
  let allowance = limits.nestingDepth * text.length;
  let next = 0;
  for (const { index: start } of text.matchAll(opening)) {
    if (start < next) continue;
    const { end, open } = stretchFrom(text, start);
    allowance -= end - start;
    if (allowance < 0) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `The text nests braces more than ${limits.nestingDepth} levels deep.`);
    }
    const value = read(text.slice(start, end), open, start);
    if (value === undefined) continue;
    found.push(value);
    next = end;
  }
  return found;
}

function stretchFrom(text: string, start: number): { end: number; open: number } {
  const [opening, closing] = text[start] === "[" ? "[]" : "{}";
  let open = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === "\\");
    else if (char === opening) open++;
    else if (char === closing && --open === 0) return { end: at + 1, open };
  }
  return { end: text.length, open };
}
