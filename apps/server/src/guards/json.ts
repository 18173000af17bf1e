import { limits, messageOf } from "@x/core";
import { Refusal } from "../errors.js";

const decoder = new TextDecoder("utf-8", { fatal: true });
const [quote, backslash, comma] = [0x22, 0x5c, 0x2c];
// With this bit set, square brackets read as braces.
const [bit, opening, closing] = [0x20, 0x7b, 0x7d];

/** Parses JSON, unless its nesting or its number of values would keep the process from other requests. */
export function parseJson(bytes: Uint8Array): unknown {
  let [depth, values, inText] = [0, 1, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === quote) inText = !inText;
    else if (inText) at += byte === backslash ? 1 : 0;
    else if ((byte | bit) === closing) depth--;
    else if ((byte | bit) === opening && ++depth > limits.nestingDepth) {
      throw new Refusal("LIMIT_EXCEEDED", `A request's body may be nested at most ${limits.nestingDepth} deep.`);
    } else if ((byte === comma || (byte | bit) === opening) && ++values > limits.requestValues) {
      throw new Refusal("LIMIT_EXCEEDED", `A request's body may hold at most ${limits.requestValues} values.`);
    }
  }
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch (error) {
    throw new Refusal("INVALID_ARGUMENT", `The body is not JSON in UTF-8: ${messageOf(error)}.`);
  }
}
