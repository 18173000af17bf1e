import { limits, WhetstoneError } from "@x/core";
import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Names come without their namespace prefix, which differs from one program to the next. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is the content of an element that holds no other. */
  close?(name: string, text: string): void;
}

export interface Archive {
  readonly file: string;
  /** Walks one of the XML files inside. */
  walk(part: string, visitor: XmlVisitor): void;
}

const chunkBytes = 2 ** 16;

/** Opens the zip archive that a workbook is. Its parts are unpacked one at a time. */
export function openArchive(bytes: Uint8Array, file: string): Archive {
  let unpacked = 0;
  function unpack(part: string): Uint8Array {
    let found: Uint8Array | undefined;
    try {
      [found] = Object.values(
        unzipSync(bytes, {
          filter({ name, size, originalSize }) {
            if (name.replaceAll("\\", "/").toLowerCase() !== part.toLowerCase()) return false;
            unpacked += Math.max(size, originalSize);
            return unpacked <= limits.dataFileBytes;
          },
        }),
      );
    } catch (cause) {
      throw damaged(file, cause);
    }
    if (unpacked > limits.dataFileBytes) {
      throw new WhetstoneError("LIMIT_EXCEEDED", `Unpacked, the file is over ${limits.dataFileBytes / 2 ** 20} MiB.`, {
        place: { file },
        hint: "Use a sample of its rows, or save the sheet as CSV.",
      });
    }
    if (!found) throw damaged(file);
    return found;
  }

  return {
    file,
    walk(part, visitor) {
      const xml = unpack(part);
      const local = (name: string) => name.slice(name.indexOf(":") + 1);
      let text = "";
      let depth = 0;
      let ended = false;
      const parser = new Parser(
        {
          onopentag(name, attributes) {
            if (++depth > limits.nestingDepth) throw damaged(file);
            text = "";
            visitor.open?.(local(name), attributes);
          },
          ontext(more) {
            text += more;
          },
          onclosetag(name) {
            // The parser closes what a cut-off file leaves open, which would pass for a shorter table.
            if (ended) throw damaged(file);
            depth--;
            visitor.close?.(local(name), text);
          },
        },
        { xmlMode: true },
      );
      const decoder = new TextDecoder();
      for (let at = 0; at < xml.length; at += chunkBytes) {
        parser.write(decoder.decode(xml.subarray(at, at + chunkBytes), { stream: true }));
      }
      ended = true;
      parser.end();
    },
  };
}

export function damaged(file: string, cause?: unknown): WhetstoneError {
  return new WhetstoneError("FILE_UNREADABLE", "This is not an XLSX workbook, or it is damaged or has a password.", {
    place: { file },
    hint: "Save it again as .xlsx with no password, or as .csv.",
    cause,
  });
}
