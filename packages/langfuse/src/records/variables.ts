import { canonicalJson, compileTemplate, hashOf, lookUp, type Variables } from "@x/core";
import { isPlaceholder, messagesOf } from "../prompts/convert.js";
import type { LangfuseTemplate } from "../types.js";

/** Undefined for text that is no JSON, or is nested too deeply for a record. */
export function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    canonicalJson({ input: { value } });
    return value;
  } catch {
    return undefined;
  }
}

/**
 * Makes a reader of a generation's input. The SDKs send the rendered prompt, and rows for `improve` need the values
 * that were put into it. Where those cannot be told for certain, the input is kept under a key that no variable has.
 */
export function variablesReader(template: LangfuseTemplate | undefined): (input: string) => Variables {
  const mark = hashOf(template);
  const parts = messagesOf(template ?? []).map((message) => {
    if (isPlaceholder(message)) return message.name;
    const { variables, render } = compileTemplate(message.content, "double");
    return render(Object.fromEntries(variables.map((name) => [name, `${mark}${name}${mark}`]))).split(mark);
  });
  const names = parts.flatMap((part) => (typeof part === "string" ? part : part.filter((_, at) => at % 2 === 1)));

  function fromMessages(messages: unknown): Variables | undefined {
    const slots = parts.filter((part) => typeof part === "string").length;
    if (!Array.isArray(messages) || slots > 1) return undefined;
    const inSlot = messages.length - (parts.length - slots);
    if (inSlot < 0 || (slots === 0 && inSlot > 0)) return undefined;
    const values = new Map<string, unknown>();
    const rest = [...messages];
    for (const part of parts) {
      const found = typeof part === "string" ? [[part, rest.splice(0, inSlot)] as const] : match(part, rest.shift());
      if (!found) return undefined;
      for (const [name, value] of found) {
        if (values.has(name) && values.get(name) !== value) return undefined;
        values.set(name, value);
      }
    }
    return Object.fromEntries(values);
  }

  return (input) => {
    const value = parsed(input);
    const fields = (typeof value === "object" && !Array.isArray(value) && (value as Variables)) || {};
    // An object with a message list is a request to a model, whatever else it holds.
    const isRequest = "messages" in fields && !names.includes("messages");
    if (!isRequest && names.length > 0 && names.every((name) => lookUp(fields, name) !== undefined)) return fields;
    const messages = fields.messages ?? value;
    const isChat = Array.isArray(messages) && messages.some((each) => typeof each?.role === "string");
    const found = template !== undefined && fromMessages(isChat ? messages : [{ content: input }]);
    return found || { "langfuse:input": value ?? input };
  };
}

/**
 * @param pieces Text at even positions and names at odd ones.
 * @returns The values, if taking each as short and each as long as it can be comes to the same.
 */
function match(pieces: readonly string[], message: unknown): (readonly [string, string])[] | undefined {
  const text: unknown = Object(message).content;
  const literals = pieces.filter((_, at) => at % 2 === 0);
  const [first = "", last = ""] = [literals[0], literals.at(-1)];
  if (typeof text !== "string" || !text.startsWith(first) || !text.endsWith(last)) return undefined;
  if (literals.length === 1) return text === first ? [] : undefined;
  const starts = literals.map(() => text.length - last.length);
  for (let at = literals.length - 2; at > 0; at--) {
    const literal = literals[at] as string;
    starts[at] = text.lastIndexOf(literal, (starts[at + 1] as number) - literal.length);
  }
  const values: [string, string][] = [];
  for (let at = 1, from = first.length; at < literals.length; at++) {
    const [literal, start] = [literals[at] as string, starts[at] as number];
    if (start < from || (at < literals.length - 1 && text.indexOf(literal, from) !== start)) return undefined;
    values.push([pieces[2 * at - 1] as string, text.slice(from, start)]);
    from = start + literal.length;
  }
  return values;
}
