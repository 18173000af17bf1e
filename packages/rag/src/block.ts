import { escaper, labelOf } from "./escape/escaper.js";
import type { ContextOptions } from "./options.js";

interface Shown {
  /** The N of `[Source N]`. Default: its place, counted from 1. */
  readonly number?: number;
  readonly id?: string;
  readonly text: string;
  readonly truncated?: boolean;
}

/** Writes passages as one context section, in which no text can pass for a marker or for the section's end. */
export function contextWriter(options: Pick<ContextOptions, "header" | "footer" | "separator" | "citations"> = {}) {
  const { header = "<context>", footer = "</context>", separator = "\n\n", citations = true } = options;
  const quote = remembering(escaper([header, footer], separator));
  const label = (id?: string) => (id === undefined ? undefined : quote(labelOf(id)));

  function block({ id, text, truncated }: Shown, number: number): string {
    const marker = citations ? `[Source ${number}${id === undefined ? "" : `: ${label(id)}`}]\n` : "";
    return marker + quote(text) + (truncated ? " …" : "");
  }

  function section(passages: readonly Shown[]): string {
    const body = passages.map((passage, at) => block(passage, passage.number ?? at + 1)).join(separator);
    // With nothing visible between them, two chunks could each hold half of a forgery.
    const safe = citations || separator.trim() !== "" ? body : quote(body);
    return [header, safe, footer].filter((part) => part !== "").join("\n");
  }

  return { separator, quote, label, block, section };
}

function remembering(convert: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    if (!known.has(text)) known.set(text, convert(text));
    return known.get(text) as string;
  };
}
