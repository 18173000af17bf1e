import { isWhetstoneError, limits, messageOf, WhetstoneError } from "@x/core";

/** One YAML document as plain data. A number that a double cannot hold is kept as text, as in JSON. */
export async function parseYaml(given: string, file?: string): Promise<unknown> {
  // YAML allows a lone CR as a line end, and the library does not.
  const text = given.replace(/\r\n?/g, "\n");
  const { LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  // A warning is an unknown tag or the like, whose value would be read as something else.
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault) {
    const reason = fault.code === "MULTIPLE_DOCS" ? "a second document starts here" : fault.message;
    throw new WhetstoneError(
      "INVALID_DATA",
      `This is not valid YAML: ${fault.code === "NON_STRING_KEY" ? "a key must be text" : reason}.`,
      {
        place: { file, line: lineCounter.linePos(Math.min(fault.pos[0], text.length - 1)).line },
        hint: 'Check the indentation, and put quotes around text that starts with "{" or holds ": ".',
      },
    );
  }
  try {
    visit(document, {
      Scalar(_, node) {
        if (typeof node.value === "number" && !(Math.abs(node.value) <= Number.MAX_SAFE_INTEGER))
          node.value = node.source;
      },
    });
    // The library's own limit would refuse one anchor that each of a hundred tests uses.
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    checkExpansion(value);
    return value;
  } catch (cause) {
    const code = isWhetstoneError(cause) ? cause.code : "INVALID_DATA";
    throw new WhetstoneError(code, `This YAML cannot be read: ${messageOf(cause)}`, { place: { file }, cause });
  }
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
