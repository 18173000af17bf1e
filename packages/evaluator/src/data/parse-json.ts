import { limits, WhetstoneError } from "@x/core";
import { quoted } from "./table.js";

const space = /[ \t\r\n]*/y;
const scalar = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids just these in a string.
const plainText = /[^"\\\x00-\x1f]*/y;
const escaped = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/**
 * `JSON.parse` after a pass that does what it cannot on Node 20: name the line of every fault, refuse a repeated key
 * and deep nesting, and keep as text a number that a double cannot hold. Python writes a missing value as `NaN`, which
 * is read as `null`.
 */
export function parseJson(text: string, file: string, firstLine = 1): unknown {
  const pieces: string[] = [];
  let copied = 0;
  let at = 0;

  function refuse(problem: string, hint: string, code: "INVALID_DATA" | "LIMIT_EXCEEDED" = "INVALID_DATA"): never {
    const before = at < text.length ? text.slice(0, at) : text.trimEnd();
    const line = firstLine + (before.match(/\r\n?|\n/g)?.length ?? 0);
    throw new WhetstoneError(code, problem, { place: { file, line }, hint });
  }
  function unexpected(needed: string): never {
    const found = at < text.length ? quoted([text.slice(at, at + 20).replace(/(?<=.)[\r\n].*/s, "")]) : "nothing more";
    return refuse(`This is not valid JSON: it needs ${needed}, but has ${found}.`, remedy());
  }
  function remedy(): string {
    if (/^(\/[/*]|#)/.test(text.slice(at, at + 2))) return "Remove the comment; JSON has none.";
    const afterComma = /[\]}]/.test(text.charAt(at)) && text.slice(0, at).trimEnd().endsWith(",");
    return afterComma ? "Remove the comma after the last item." : "Correct it, or export it again.";
  }
  function skip(pattern: RegExp): boolean {
    pattern.lastIndex = at;
    const found = pattern.test(text);
    if (found) at = pattern.lastIndex;
    return found;
  }
  function take(char: string): boolean {
    skip(space);
    if (text[at] !== char) return false;
    at++;
    return true;
  }
  function restOfString(): void {
    do skip(plainText);
    while (skip(escaped));
    if (text[at] !== '"') unexpected(text[at] === "\\" ? "a backslash written twice" : "a closing quote");
    at++;
  }
  function key(seen: Set<string>): void {
    if (!take('"')) unexpected("a key in double quotes");
    const start = at - 1;
    restOfString();
    const name: string = JSON.parse(text.slice(start, at));
    if (seen.has(name)) refuse(`An object has the key ${quoted([name])} twice.`, "Rename or remove one.");
    seen.add(name);
    if (!take(":")) unexpected("a colon");
  }
  function items(close: "]" | "}", depth: number): void {
    if (depth > limits.nestingDepth) {
      refuse(`A value is nested more than ${limits.nestingDepth} levels deep.`, "Flatten it.", "LIMIT_EXCEEDED");
    }
    if (take(close)) return;
    const keys = close === "}" ? new Set<string>() : undefined;
    do {
      if (keys) key(keys);
      value(depth);
    } while (take(","));
    if (!take(close)) unexpected(`a comma or "${close}"`);
  }
  function literal(): void {
    const start = at;
    if (!skip(scalar)) unexpected("a value");
    const digits = text.slice(start, at);
    if (digits !== "NaN" && !(Math.abs(Number(digits)) > Number.MAX_SAFE_INTEGER)) return;
    pieces.push(text.slice(copied, start), digits === "NaN" ? "null" : `"${digits}"`);
    copied = at;
  }
  function value(depth: number): void {
    if (take('"')) restOfString();
    else if (take("{")) items("}", depth + 1);
    else if (take("[")) items("]", depth + 1);
    else literal();
  }

  value(0);
  skip(space);
  if (at < text.length) unexpected("to end here");
  return JSON.parse(pieces.join("") + text.slice(copied));
}
