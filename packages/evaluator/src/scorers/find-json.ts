import { limits, WhetstoneError } from "@x/core";

/**
 * The outermost JSON objects amid other text. `parse` gets each stretch from a brace to its partner, or to the end
 * with the number of braces still open, and throws unless that is an object.
 */
export function objectsIn(
  text: string,
  parse: (stretch: string, open: number) => Record<string, unknown> = (stretch) => JSON.parse(stretch),
): Record<string, unknown>[] {
  const objects: Record<string, unknown>[] = [];
  // A failed stretch is read again from its next brace; this keeps the whole linear.
  let allowance = limits.nestingDepth * text.length;
  for (let start = text.indexOf("{"); start >= 0; start = text.indexOf("{", start + 1)) {
    const { end, open } = stretchFrom(text, start);
    allowance -= end - start;
    if (allowance < 0) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `The text nests braces more than ${limits.nestingDepth} levels deep.`);
    }
    try {
      objects.push(parse(text.slice(start, end), open));
      start = end - 1;
    } catch {
      // These braces are prose or code.
    }
  }
  return objects;
}

function stretchFrom(text: string, start: number): { end: number; open: number } {
  let open = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === "\\");
    else if (char === "{") open++;
    else if (char === "}" && --open === 0) return { end: at + 1, open };
  }
  return { end: text.length, open };
}
