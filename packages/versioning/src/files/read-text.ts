import { createReadStream } from "node:fs";
import { limits, messageOf, WhetstoneError } from "@x/core";
import { decodeText, withoutFence } from "@x/formats";

/** Editors and git change encodings and line ends. Neither makes another prompt. In prose, a fence is part of it. */
export function textOf(bytes: Uint8Array, file: string): string {
  const text = decodeText(bytes, file).replace(/\r\n?/g, "\n");
  return /\.(json|ya?ml)$/i.test(file) ? withoutFence(text) : text;
}

export async function readBytes(file: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  try {
    // Reading stops one byte past the limit, which also bounds a pipe, whose size is unknown.
    for await (const chunk of createReadStream(file, { end: limits.promptFileBytes })) chunks.push(chunk);
  } catch (cause) {
    const reasons: Record<string, string> = {
      ENOENT: "There is no such file.",
      EISDIR: "This is a folder, not a file.",
      EACCES: "You have no permission to read this file.",
    };
    const problem = reasons[Object(cause).code] ?? `The file cannot be read: ${messageOf(cause)}.`;
    throw new WhetstoneError("FILE_UNREADABLE", problem, { place: { file }, cause });
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length <= limits.promptFileBytes) return bytes;
  throw new WhetstoneError(
    "LIMIT_EXCEEDED",
    `A prompt file may have at most ${limits.promptFileBytes / 2 ** 20} MiB.`,
    {
      place: { file },
    },
  );
}
