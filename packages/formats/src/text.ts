import { isUtf8 } from "node:buffer";
import { WhetstoneError } from "@x/core";
import { detect } from "chardet";
import iconv from "iconv-lite";

/**
 * What chardet is shown: the first lines that are not plain ASCII. English lines would outvote a few Russian ones, and
 * it takes half a second for each megabyte.
 */
function sampleOf(bytes: Uint8Array): Buffer {
  const lines = Buffer.from(bytes)
    .toString("latin1")
    .split(/[\r\n]/);
  const telling = lines.filter((line) => /[\x80-\xff]/.test(line));
  return Buffer.from(telling.join("\n").slice(0, 2 ** 18), "latin1");
}

/** Reads a file's bytes in whichever encoding they have, and drops a byte order mark. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  // chardet often calls UTF-8 with only a few accents Windows-1252, also after a byte order mark.
  const isValid = isUtf8(bytes);
  const isMarked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const encoding = isValid || isMarked ? "UTF-8" : detect(sampleOf(bytes));
  const refuse = (problem: string, line?: number) =>
    new WhetstoneError("FILE_UNREADABLE", problem, { place: { file, line }, hint: "Save the file as UTF-8 text." });
  if (!encoding || !iconv.encodingExists(encoding)) throw refuse("The file's encoding is not known.");
  const text = iconv.decode(bytes, encoding);
  if (text.includes("\0"))
    throw refuse("This line holds a NUL character, which no text file does.", lineOf(text, "\0"));
  const isCutOff = encoding.startsWith("UTF-16") && bytes.length % 2 === 1;
  if (!isValid && (isCutOff || text.includes("\uFFFD"))) {
    throw refuse(`The file is ${encoding}, but this line is not.`, lineOf(`${text}\uFFFD`, "\uFFFD"));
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
