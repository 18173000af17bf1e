import { messageOf, WhetstoneError } from "@x/core";
import { isLost, lostNumber, type Parsed, tooDeep } from "./parsed.js";

/** @param linesBefore How many lines of the file precede `text`. */
export async function parseYaml(text: string, file: string, linesBefore = 0): Promise<Parsed> {
  const { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  // The library compares each key with all before it, so repeated keys are looked for below.
  const options = { lineCounter, prettyErrors: false, stringKeys: true, merge: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  const lineAt = (offset = 0) => linesBefore + lineCounter.linePos(Math.min(offset, text.length - 1)).line;
  function refuse(problem: string, offset?: number, hint?: string): never {
    const line = offset === undefined ? undefined : lineAt(offset);
    throw new WhetstoneError("INVALID_PROMPT", problem, { place: { file, line }, hint });
  }

  // A warning is an unknown tag or the like, whose value would be read as something else.
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault?.code === "RESOURCE_EXHAUSTION") throw tooDeep(file, lineAt(fault.pos[0]));
  if (fault?.code === "MULTIPLE_DOCS") refuse("A second YAML document starts here.", fault.pos[0], "Keep one a file.");
  if (fault && /:\u00a0|^ *\u00a0/m.test(text)) {
    const hint = "Replace the file's no-break spaces, which come with text from a web page, by plain ones.";
    refuse(`This is not valid YAML: ${fault.message}.`, fault.pos[0], hint);
  }
  if (fault) {
    const needsQuotes = ["NON_STRING_KEY", "BLOCK_AS_IMPLICIT_KEY", "UNEXPECTED_TOKEN"].includes(fault.code);
    const reason = fault.code === "NON_STRING_KEY" ? "a key must be text" : fault.message;
    const hint = needsQuotes ? 'Put quotes around text that starts with "{" or holds ": ".' : undefined;
    refuse(`This is not valid YAML: ${reason}.`, fault.pos[0], hint);
  }
  visit(document, {
    Map(_, { items }) {
      const keys = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (keys.has(value)) refuse(`The key ${JSON.stringify(value)} is given twice.`, range?.[0]);
        keys.add(value);
      }
    },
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
