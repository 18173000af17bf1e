import * as z from "zod";
import { WhetstoneError } from "../error.js";
import type { Message } from "../ports/model.js";
import { messagesOf } from "./message-shapes.js";
import { isSlot, type Prompt } from "./prompt.js";
import { lookUp, type Variables } from "./template.js";

const anyList = z.array(z.unknown());

/**
 * The messages that fill a slot: a list, or its JSON as a CSV cell or a command line holds it. Blank text is none.
 * Each message may be in Whetstone's shape, OpenAI's or the AI SDK's. The Python client reads the same.
 */
export function readConversation(value: unknown, slot: string): Message[] {
  const list = typeof value === "string" ? fromJson(value) : value;
  const hint = 'A conversation is a list like [{"role": "user", "content": "Hello"}].';
  const read = <T>(schema: z.ZodType<T>, given: unknown, ...path: PropertyKey[]): T => {
    const { data, error } = schema.safeParse(given);
    const issue = error?.issues[0];
    if (!issue) return data as T;
    throw new WhetstoneError("INVALID_ARGUMENT", `${issue.message}.`, {
      place: { field: [slot, ...path, ...issue.path].join(".") },
      hint,
    });
  };
  return read(anyList, list).flatMap((item, at) =>
    messagesOf(item, (schema, given, ...path) => read(schema, given, at, ...path)),
  );
}

/** Whether a value is a list of messages, or its JSON, with at least one in it. */
export function holdsMessages(value: unknown): boolean {
  const list = typeof value === "string" ? fromJson(value) : value;
  return Array.isArray(list) && list.some((item) => typeof item?.role === "string");
}

/** Refuses a system message in a conversation, unless its variable is `trusted`: it would give a user the prompt's voice. */
export function refuseSystemTurns(prompt: Prompt, variables: Variables, trusted: readonly string[]): void {
  const slots = prompt.sections.flatMap((section) => (isSlot(section) ? section.slot : []));
  if (prompt.dotprompt?.variables.includes("history")) slots.push("history");
  for (const slot of slots) {
    const value = trusted.includes(slot) ? undefined : lookUp(variables, slot);
    const list = typeof value === "string" ? fromJson(value) : value;
    const at = Array.isArray(list)
      ? list.findIndex((item) => item?.role === "system" || item?.role === "developer")
      : -1;
    if (at < 0) continue;
    throw new WhetstoneError("INVALID_ARGUMENT", "A conversation may not hold a system message.", {
      place: { field: `${slot}.${at}.role` },
      hint: `Leave it out. If your own code writes it, list "${slot}" in the option "trusted".`,
    });
  }
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "[]");
  } catch {
    return text; // The schema refuses it, with the slot's name.
  }
}
