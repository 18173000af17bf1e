import { limits } from "@x/core";
import { findNodeAtLocation, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { type Parsed, type ReadOptions, shown, sourceOf } from "./source.js";

const needs: Record<string, string> = {
  PropertyNameExpected: "a key in double quotes",
  ColonExpected: "a colon",
  EndOfFileExpected: "to end here",
  UnexpectedEndOfString: "a closing quote",
  InvalidCharacter: "a closing quote",
  InvalidEscapeCharacter: "a backslash written twice",
  InvalidUnicode: "a backslash written twice",
};

/** Python writes these for a number that is missing or endless. A string is matched only to be passed over. */
const pythonNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)/g;

/** As `JSON.parse`, but it names the line of a fault, and refuses a repeated key and deep nesting. */
export function parseJson(given: string, file: string, options: ReadOptions = {}): unknown {
  const text =
    options.holds !== "prompt" && /NaN|Infinity/.test(given)
      ? given.replace(pythonNumber, (all, number) => (!number ? all : number === "NaN" ? "null" : `"${number}"`))
      : given;
  const { refuse, tooDeep, isText } = sourceOf(text, file, options);
  /** The keys of each object that is open, and `undefined` for each list. */
  const open: (Set<string> | undefined)[] = [];
  const pieces: string[] = [];
  let copied = 0;

  function begin(offset: number, keys?: Set<string>): void {
    if (open.push(keys) > limits.nestingDepth) tooDeep(offset);
  }
  function unexpected(code: string, at: number): never {
    const rest = text.slice(at, at + 20).replace(/(?<=.)[\r\n].*/s, "");
    const next = `a comma or "${open.at(-1) ? "}" : "]"}"`;
    const needed = needs[code] ?? (/^(Comma|Close)/.test(code) ? next : "a value");
    const afterComma = /^[\]}]/.test(rest) && text.slice(0, at).trimEnd().endsWith(",");
    const hint = /^(\/[/*]|#)/.test(rest)
      ? "Remove the comment; JSON has none."
      : afterComma
        ? "Remove the comma after the last item."
        : "Correct it, or export it again.";
    return refuse(
      `This is not valid JSON: it needs ${needed}, but has ${rest ? shown(rest) : "nothing more"}.`,
      at,
      hint,
    );
  }

  visit(
    text,
    {
      onObjectBegin: (offset) => begin(offset, new Set()),
      onArrayBegin: (offset) => begin(offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(key, offset) {
        if (open.at(-1)?.has(key)) refuse(`The key ${shown(key)} is given twice.`, offset, "Rename or remove one.");
        open.at(-1)?.add(key);
      },
      onLiteralValue(value, offset, length) {
        if (typeof value !== "number") return;
        const written = text.slice(offset, offset + length);
        if (!isText(value, written, offset)) return;
        pieces.push(text.slice(copied, offset), `"${written}"`);
        copied = offset + length;
      },
      onError: (code, offset) => unexpected(printParseErrorCode(code), offset),
    },
    { disallowComments: true },
  );
  return JSON.parse(pieces.join("") + text.slice(copied));
}

/** As `parseJson`, with a way back from a value to its line. */
export async function readJsonFile(text: string, file: string, options: ReadOptions = {}): Promise<Parsed> {
  async function lineOf(path: readonly string[]) {
    let node = parseTree(text);
    let offset: number | undefined;
    for (const key of path) {
      const child = node && findNodeAtLocation(node, [node.type === "array" ? Number(key) : key]);
      if (!child) continue;
      offset = (child.parent?.type === "property" ? child.parent : child).offset;
      node = child;
    }
    return offset === undefined ? undefined : sourceOf(text, file, options).lineAt(offset);
  }
  return { data: parseJson(text, file, options), lineOf };
}
