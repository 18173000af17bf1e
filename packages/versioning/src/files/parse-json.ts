import { limits, messageOf, WhetstoneError } from "@x/core";
import { parseYaml } from "./parse-yaml.js";
import { isLost, lostNumber, type Parsed, tooDeep } from "./parsed.js";

export async function parseJson(text: string, file: string): Promise<Parsed> {
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    // The engine's message quotes the text around the fault, and gives a position for only some faults.
    const reason = messageOf(cause).replace(/(, (\.\.\.)?".*| in JSON at position.*)$/s, "");
    const line = lineAt(firstFaultIn(text));
    throw new WhetstoneError("INVALID_PROMPT", `This is not valid JSON: ${reason}.`, { place: { file, line }, cause });
  }

  // JSON.parse keeps the last of two equal keys, and rounds long numbers, without a word.
  const numeral = /[-+.\deE]+/y;
  const open: Set<string>[] = [];
  let lastString = "";
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      const start = at++;
      while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
      lastString = text.slice(start, at + 1);
    } else if (char === "{" || char === "[") {
      if (open.push(new Set()) > limits.nestingDepth) throw tooDeep(file, lineAt(at));
    } else if (char === "}" || char === "]") {
      open.pop();
    } else if (char >= "0" && char <= "9") {
      numeral.lastIndex = at;
      const source = numeral.exec(text)?.[0] ?? char;
      if (isLost(Number(source), source)) throw lostNumber(source, file, lineAt(at));
      at += source.length - 1;
    } else if (char === ":") {
      const key: string = JSON.parse(lastString);
      if (open.at(-1)?.has(key)) {
        const place = { file, line: lineAt(at) };
        throw new WhetstoneError("INVALID_PROMPT", `The key ${lastString} is given twice.`, { place });
      }
      open.at(-1)?.add(key);
    }
  }
  // JSON is YAML, whose parser knows lines. It is far slower, so it runs only for an error's sake.
  const lineOf: Parsed["lineOf"] = (path) =>
    parseYaml(text, file).then(
      (parsed) => parsed.lineOf(path),
      () => undefined,
    );
  return { data, lineOf };
}

/** Bisects for the longest start of the text that is wrong only in being unfinished. */
function firstFaultIn(text: string): number {
  function couldContinue(length: number): boolean {
    try {
      JSON.parse(text.slice(0, length));
      return true;
    } catch (error) {
      const message = messageOf(error);
      return message.startsWith("Unexpected end") || Number(/at position (\d+)/.exec(message)?.[1]) >= length;
    }
  }
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (couldContinue(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
