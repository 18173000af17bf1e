import { isWhetstoneError, limits, messageOf, WhetstoneError } from "@x/core";
import type { Alias, Node, Scalar } from "yaml";
import { quoted } from "./table.js";

/** One YAML document as plain data. A number that a double cannot hold is kept as text, as in JSON. */
export async function parseYaml(given: string, file?: string): Promise<unknown> {
  // YAML allows a lone CR as a line end, and the library does not.
  const text = given.replace(/\r\n?/g, "\n");
  const { isAlias, isMap, isNode, isScalar, LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  // The library compares each key with all before it, so repeated keys are looked for below.
  const options = { lineCounter, prettyErrors: false, stringKeys: true, merge: true, uniqueKeys: false };
  const document = parseDocument(text, options);
  function refuse(reason: string, offset = 0): never {
    const { line } = lineCounter.linePos(Math.min(offset, text.length - 1));
    const hint = /:\u00a0|^ *\u00a0/m.test(text)
      ? "Replace the file's no-break spaces, which come with text from a web page, by plain ones."
      : 'Check the indentation, and put quotes around text that starts with "{" or holds ": ".';
    throw new WhetstoneError("INVALID_DATA", `This is not valid YAML: ${reason}.`, { place: { file, line }, hint });
  }

  // A warning is an unknown tag or the like, whose value would be read as something else.
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault?.code === "MULTIPLE_DOCS") refuse("a second document starts here", fault.pos[0]);
  if (fault) refuse(fault.code === "NON_STRING_KEY" ? "a key must be text" : fault.message, fault.pos[0]);
  const anchors = new Map<string, Node>();
  visit(document, (_, node) => {
    if (isAlias(node)) pointAt(node, anchors.get(node.source));
    else if (isNode(node) && node.anchor) anchors.set(node.anchor, node);
    if (isScalar(node) && typeof node.value === "number" && !(Math.abs(node.value) <= Number.MAX_SAFE_INTEGER)) {
      node.value = node.source;
    }
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      const { value, range } = key as Scalar;
      if (keys.has(value)) refuse(`the key ${quoted([String(value)])} is given twice`, range?.[0]);
      keys.add(value);
    }
  });
  try {
    // The library's own limit would refuse one anchor that each of a hundred tests uses.
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    checkExpansion(value);
    return value;
  } catch (cause) {
    const code = isWhetstoneError(cause) ? cause.code : "INVALID_DATA";
    throw new WhetstoneError(code, `This YAML cannot be read: ${messageOf(cause)}`, { place: { file }, cause });
  }
}

/** Left alone, an alias looks for its anchor among all the aliases before it. */
function pointAt(alias: Alias, anchor?: Node): void {
  const resolve = alias.resolve.bind(alias);
  alias.resolve = (document, context) =>
    resolve(document, context && Object.assign(context, { aliasResolveCache: anchor ? [anchor] : [] }));
}

/** Anchors can hold themselves, or multiply a small file into more than memory holds. */
function checkExpansion(root: unknown): void {
  let size = 0;
  function walk(value: unknown, depth: number): void {
    size += 32 + (typeof value === "string" ? value.length : 0);
    if (size > limits.dataFileBytes || depth > limits.nestingDepth) {
      const most = `${limits.dataFileBytes / 2 ** 20} MiB or ${limits.nestingDepth} levels`;
      throw new WhetstoneError("LIMIT_EXCEEDED", `with its anchors written out, it is past ${most}.`);
    }
    if (typeof value === "object" && value !== null) for (const item of Object.values(value)) walk(item, depth + 1);
  }
  walk(root, 0);
}
