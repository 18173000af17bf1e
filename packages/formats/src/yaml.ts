import { isWhetstoneError, limits, messageOf, WhetstoneError } from "@x/core";
import type { Alias, Node, Scalar } from "yaml";
import { type Parsed, type ReadOptions, shown, sourceOf } from "./source.js";

/** One YAML document as plain data. */
export async function parseYaml(text: string, file?: string): Promise<unknown> {
  return (await readYamlFile(text, file)).data;
}

/** As `parseYaml`, with a way back from a value to its line. */
export async function readYamlFile(given: string, file?: string, options: ReadOptions = {}): Promise<Parsed> {
  // YAML allows a lone CR as a line end, and the library does not.
  const text = given.replace(/\r\n?/g, "\n");
  const { Composer, isAlias, isMap, isNode, isPair, isScalar, isSeq, Lexer, Parser, visit } = await import("yaml");
  const source = sourceOf(text, file, options);
  const parser = new Parser();
  /** The library would build all of a deep nest, at a thousand times its size, before anything could refuse it. */
  function* tokens() {
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token;
        // Only the first fault is told, and each further one would cost an error with its stack.
        if (token.type === "error") return;
      }
      if (parser.stack.length > 2 * limits.nestingDepth) source.tooDeep(parser.offset);
    }
    yield* parser.end();
  }
  // The library compares each key with all before it, so repeated keys are looked for below.
  const composer = new Composer({ stringKeys: true, merge: true, uniqueKeys: false });
  const [first, second] = composer.compose(tokens(), true, text.length);
  const document = first as NonNullable<typeof first>;
  const refuse = (reason: string, offset?: number, hint?: string) =>
    source.refuse(`This is not valid YAML: ${reason}.`, offset, hint);

  // A warning is an unknown tag or the like, whose value would be read as something else.
  const fault = document.errors[0] ?? document.warnings[0];
  if (second && !fault) source.refuse("A second YAML document starts here.", second.range[0], "Keep one a file.");
  if (fault) {
    const hint = /:\u00a0|^ *\u00a0/m.test(text)
      ? "Replace the file's no-break spaces, which come with text from a web page, by plain ones."
      : 'Check the indentation. Put quotes around text that starts with "{" or holds ": ".';
    refuse(fault.code === "NON_STRING_KEY" ? "a key must be text" : fault.message, fault.pos[0], hint);
  }
  const anchors = new Map<string, Node>();
  visit(document, (_, node, path) => {
    if (isAlias(node)) pointAt(node, anchors.get(node.source));
    else if (isNode(node) && node.anchor) anchors.set(node.anchor, node);
    if (isScalar(node) && typeof node.value === "number") {
      const written = node.source ?? "";
      // YAML reads the code 0420 as 420. In a row's own cell, 1.10 is as likely a version as a number.
      const isCell = path.filter(isMap).length === 1 && isSeq(path[1]) && isPair(path.at(-1));
      const isSpelled =
        options.holds !== "prompt" &&
        (/^\+|^-?0[\dxo]/.test(written) || (isCell && String(node.value) !== written && !/nan/i.test(written)));
      if (isSpelled || source.isText(node.value, written, node.range?.[0] ?? 0)) node.value = written;
    }
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      const { value, range } = key as Scalar;
      if (keys.has(value)) refuse(`the key ${shown(String(value))} is given twice`, range?.[0]);
      keys.add(value);
    }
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
    return offset === undefined ? undefined : source.lineAt(offset);
  }
  try {
    // The library's own limit would refuse one anchor that each of a hundred tests uses.
    const data: unknown = document.toJS({ maxAliasCount: -1 });
    checkExpansion(data, options.holds === "prompt" ? limits.promptFileBytes : limits.dataFileBytes);
    return { data, lineOf };
  } catch (cause) {
    if (!isWhetstoneError(cause)) return refuse(messageOf(cause));
    throw new WhetstoneError(cause.code, `This YAML cannot be read: ${cause.problem}`, { place: { file } });
  }
}

/** Left alone, an alias looks for its anchor among all the aliases before it. */
function pointAt(alias: Alias, anchor?: Node): void {
  const resolve = alias.resolve.bind(alias);
  alias.resolve = (document, context) =>
    resolve(document, context && Object.assign(context, { aliasResolveCache: anchor ? [anchor] : [] }));
}

/** Anchors can hold themselves, or multiply a small file into more than memory holds. */
function checkExpansion(root: unknown, mostBytes: number): void {
  let size = 0;
  function walk(value: unknown, depth: number): void {
    size += 32 + (typeof value === "string" ? value.length : 0);
    if (size > mostBytes || depth > limits.nestingDepth) {
      const most = `${mostBytes / 2 ** 20} MiB or ${limits.nestingDepth} levels`;
      throw new WhetstoneError("LIMIT_EXCEEDED", `with its anchors written out, it is past ${most}.`);
    }
    if (typeof value === "object" && value !== null) for (const item of Object.values(value)) walk(item, depth + 1);
  }
  walk(root, 0);
}
