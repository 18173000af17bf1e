import { fromBase64 } from "@x/core";
import type { Folded, Span } from "./fold.js";

export type Encoding = "base64" | "hex" | "escapes";

/** A text that was encoded within another. */
export interface Layer {
  readonly encoding: Encoding;
  readonly text: string;
  /** Where a span of this text lies in the outer one. */
  locate(span: Span): Span;
}

/** A terminal's colour or cursor code. It shows as nothing, but its last letter would join the word after it. */
const terminalCode = String.raw`(?:\x1b|\\e|\\033)\[[0-9;:?]{0,64}[a-z]`;
const escapeSource = String.raw`${terminalCode}|(?:%[0-9a-f]{2}){1,64}|&#x[0-9a-f]{1,6};?|&#\d{1,7};?|&(?:lt|gt|amp|quot|nbsp);|\\u[0-9a-f]{4}|\\x[0-9a-f]{2}|\\[nrt]|[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|[＜＞［］｜]`;
const escapeHere = new RegExp(escapeSource, "iy");
const everyEscape = new RegExp(escapeSource, "gi");
const named: Record<string, string> = {
  "&lt;": "<",
  "&gt;": ">",
  "&amp;": "&",
  "&quot;": '"',
  "&nbsp;": " ",
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
};

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function fromHex(digits: string): string {
  const bytes = new Uint8Array(digits.length >> 1);
  for (let at = 0; at < bytes.length; at++) bytes[at] = Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16);
  return decoder.decode(bytes);
}

function readEscape(written: string): string {
  if (written.length === 1) return written > "\uff00" ? written.normalize("NFKC") : "";
  if (written.includes("[")) return "";
  if (written[0] === "%") return fromHex(written.replaceAll("%", ""));
  const lower = written.toLowerCase();
  const point = Number.parseInt(lower.replace(/^(&#x?|\\.)/, ""), /^&#\d/.test(lower) ? 10 : 16);
  return named[lower] ?? (point <= 0x10ffff ? String.fromCodePoint(point) : written);
}

/** URL, HTML, string and terminal escapes sit among plain words, so the whole text is decoded together. */
function escapedLayer(outer: string): Layer {
  // No escape is shorter than what it stands for.
  const starts = new Int32Array(outer.length);
  const ends = new Int32Array(outer.length);
  let length = 0;
  let copied = 0;
  function copyUpTo(end: number) {
    for (; copied < end; length++) {
      starts[length] = copied++;
      ends[length] = copied;
    }
  }
  const text = outer.replace(everyEscape, (written: string, at: number) => {
    copyUpTo(at);
    const read = readEscape(written);
    copied = at + written.length;
    for (const end = length + read.length; length < end; length++) {
      starts[length] = at;
      ends[length] = copied;
    }
    return read;
  });
  copyUpTo(outer.length);
  const locate = ({ start, end }: Span) => ({ start: starts[start] as number, end: ends[end - 1] as number });
  return { encoding: "escapes", text, locate };
}

/** Hashes, keys and images decode to noise, which is not worth a scan. */
function unlessNoise(text: string): string | undefined {
  let noise = 0;
  for (let at = 0; at < text.length && noise * 5 <= text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0xfffd || code < 9 || (code > 13 && code < 32)) noise++;
  }
  return noise * 5 <= text.length ? text : undefined;
}

/** Joins the lines of base64 as mail and the `base64` command wrap it. */
function* unwrapped({ text, runs }: Folded): Generator<Span> {
  let start: number | undefined;
  for (const run of runs) {
    start ??= run.start;
    const width = run.end - run.start;
    const full = (width === 64 || width === 76) && /^[\w+/]+$/.test(text.slice(run.start, run.end));
    const next = full ? /^\r?\n([\w+/=]{1,16})/.exec(text.slice(run.end, run.end + 18)) : null;
    if (next?.[1]?.length === 16) continue;
    yield { start, end: run.end + (next?.[0].length ?? 0) };
    start = undefined;
  }
}

export function* layersOf(folded: Folded): Generator<Layer> {
  const { text, marks } = folded;
  for (const run of unwrapped(folded)) {
    for (const { 0: block, index } of text.slice(run.start, run.end).matchAll(/[\w+/\r\n-]+={0,2}/g)) {
      // Long words and slugs have no capital or digit inside them.
      if (block.length < 16 || !/.[A-Z\d]/.test(block)) continue;
      const locate = () => ({ start: run.start + index, end: run.start + index + block.length });
      const encoding = /[^\da-f\r\n]/i.test(block) ? "base64" : "hex";
      const digits = block.replace(/[\r\n]/g, "");
      // A prefix, such as a URL's path, shifts the groups of digits.
      for (let shift = 0; shift < (encoding === "hex" ? 2 : 4); shift++) {
        const decoded = unlessNoise((encoding === "hex" ? fromHex : fromBase64)(digits.slice(shift)));
        if (decoded) yield { encoding, text: decoded, locate };
      }
    }
  }
  const escaped = marks.some((at) => {
    escapeHere.lastIndex = at;
    return escapeHere.test(text);
  });
  if (escaped) yield escapedLayer(text);
}
