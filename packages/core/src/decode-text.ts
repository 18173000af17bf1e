import { WhetstoneError } from "./error.js";

// Bytes 0x80 to 0x9F of Windows-1252. Some releases of Node decode that encoding as Latin-1, which lacks them.
const windowsHighRow = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Reads a file's bytes as UTF-8, UTF-16 or Windows-1252, whichever they are, and drops a byte order mark. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  const encoding = utf16Order(bytes) ?? "utf-8";
  const text = decodeStrictly(bytes, encoding) ?? decodeLegacy(bytes, encoding, file);
  if (text.includes("\0")) {
    throw new WhetstoneError("FILE_UNREADABLE", "This line holds a NUL character, which no text file does.", {
      place: { file, line: lineOf(text, "\0") },
      hint: "Remove it, or save the file as UTF-8 text.",
    });
  }
  return text.replace(/^\uFEFF+/, "");
}

/** Data copied from a chat often keeps its Markdown fence. The fence's lines stay, blank, so that line numbers hold. */
export function withoutFence(text: string): string {
  const opening = /^```[a-z]*(?=[\r\n])/i.exec(text)?.[0];
  const closed = opening && /[\r\n]```$/.test(text.trimEnd().slice(-4));
  return closed ? text.trimEnd().slice(opening.length, -3) : text;
}

function lineOf(text: string, char: string): number {
  return text.slice(0, text.indexOf(char)).split(/\r\n?|\n/).length;
}

function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // With no mark, the zero halves of spaces, commas and line ends give the order away.
  const head = bytes.subarray(0, 4096);
  const zeros = (parity: number) => head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (bytes.length % 2 === 1 || Math.abs(even - odd) < head.length / 40) return undefined;
  // A stray NUL in a short file tips that count too, but leaves the rest as printable UTF-8.
  const asUtf8 = even + odd < head.length / 4 ? decodeStrictly(bytes, "utf-8") : undefined;
  if (asUtf8 !== undefined && !/[^\P{Cc}\0\s]/u.test(asUtf8)) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

function decodeStrictly(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function decodeLegacy(bytes: Uint8Array, encoding: string, file?: string): string {
  const lenient = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const count = (pattern: RegExp) => lenient.length - lenient.replace(pattern, "").length;
  // Real Windows-1252 text almost never forms valid UTF-8 sequences. Where they abound, this is damaged Unicode.
  if (encoding !== "utf-8" || lenient.startsWith("\uFEFF") || count(/[^\p{ASCII}\uFFFD]/gu) >= count(/\uFFFD/g)) {
    const line = lineOf(lenient, "\uFFFD");
    throw new WhetstoneError("FILE_UNREADABLE", `The file is ${encoding.toUpperCase()}, but this line is not.`, {
      place: { file, line },
      hint: "Retype the line, or save the whole file as UTF-8.",
    });
  }
  return new TextDecoder("latin1")
    .decode(bytes)
    .replace(/[\x80-\x9f]/g, (char) => windowsHighRow.charAt(char.charCodeAt(0) - 0x80));
}
