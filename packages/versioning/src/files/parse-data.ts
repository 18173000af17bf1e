import { limits, messageOf, WhetstoneError } from "@x/core";

/** A file's values, and a way back from one of them to its line. */
export interface Parsed {
  readonly data: unknown;
  /** The line of the deepest part of `path` that the file has. */
  lineOf(path: readonly string[]): Promise<number | undefined>;
}

/** @param linesBefore How many lines of the file precede `text`. */
export async function parseYaml(text: string, file: string, linesBefore = 0): Promise<Parsed> {
  const { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  const lineAt = (offset = 0) => linesBefore + lineCounter.linePos(Math.min(offset, text.length - 1)).line;
  function refuse(problem: string, offset?: number, hint?: string): never {
    const line = offset === undefined ? undefined : lineAt(offset);
    throw new WhetstoneError("INVALID_PROMPT", problem, { place: { file, line }, hint });
  }

  // A warning is an unknown tag or the like, whose value would be read as something else.
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault?.code === "RESOURCE_EXHAUSTION") throw tooDeep(file, lineAt(fault.pos[0]));
  if (fault?.code === "MULTIPLE_DOCS") refuse("A second YAML document starts here.", fault.pos[0], "Keep one a file.");
  if (fault) {
    const needsQuotes = ["NON_STRING_KEY", "BLOCK_AS_IMPLICIT_KEY", "UNEXPECTED_TOKEN"].includes(fault.code);
    const reason = fault.code === "NON_STRING_KEY" ? "a key must be text" : fault.message;
    const hint = needsQuotes ? 'Put quotes around text that starts with "{" or holds ": ".' : undefined;
    refuse(`This is not valid YAML: ${reason}.`, fault.pos[0], hint);
  }
  visit(document, {
    Scalar(_, { value, source = "", range }) {
      if (typeof value === "number" && isLost(value, source)) throw lostNumber(source, file, lineAt(range?.[0]));
    },
  });

  async function lineOf(path: readonly string[]) {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
      if (!isNode(start)) continue;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return offset === undefined ? undefined : lineAt(offset);
  }
  try {
    return { data: document.toJS(), lineOf };
  } catch (error) {
    return refuse(`This is not valid YAML: ${messageOf(error)}.`);
  }
}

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

function tooDeep(file: string, line: number): WhetstoneError {
  const problem = `A value is nested more than ${limits.nestingDepth} levels deep.`;
  return new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { file, line } });
}

/** Whether the stored prompt would show another number than the file does, as with a long order id. */
function isLost(value: number, source: string): boolean {
  return (
    !Number.isFinite(value) || (/^[-+]?\d+$/.test(source) && !Number.isSafeInteger(value) && String(value) !== source)
  );
}

function lostNumber(source: string, file: string, line: number): WhetstoneError {
  const problem = `${source.slice(0, 40)} cannot be kept as a number.`;
  return new WhetstoneError("INVALID_PROMPT", problem, { place: { file, line }, hint: "Quote it." });
}
