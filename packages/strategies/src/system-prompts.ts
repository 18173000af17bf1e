import { compileTemplate, messageOf, type Variables, WhetstoneError } from "@x/core";
import * as z from "zod";
import { check, filled } from "./check.js";

export interface SystemPrompt {
  /** `default`, `user`, `assistant`, `admin`, `system`, or a name of your own. */
  readonly role: string;
  /** A template, with `{name}` or `{{name}}`. */
  readonly content: string;
  readonly version?: string;
}

export interface SystemPrompts {
  set(prompt: SystemPrompt): void;
  get(role: string): SystemPrompt | undefined;
  /** Whether there was one. A built-in role goes back to its own text. */
  remove(role: string): boolean;
  /** Built-in roles first. */
  list(): (SystemPrompt & { readonly builtIn: boolean })[];
  /** An unknown role is an error, unless a `fallback` template is given. */
  render(role: string, variables?: Variables, options?: { readonly fallback?: string }): string;
  /** Every prompt, built-in ones included. `createSystemPrompts` reads it back. */
  toJSON(): SystemPrompt[];
}

const builtIn = new Map([
  ["default", "You are a helpful assistant. Say so when you do not know."],
  ["user", "You are helping a user of the product. Use plain words, and keep to what they asked."],
  ["assistant", "You are working for another assistant. Return the result alone, complete and exact."],
  ["admin", "You are helping an administrator. Be technical, and point out any step that cannot be undone."],
  ["system", "Your reply is read by a program. Keep to the format that was asked for, and add nothing."],
]);
const entry = z.strictObject({ role: filled, content: filled, version: z.string().optional() });
const entries = z
  .array(entry)
  .refine((list) => new Set(list.map(({ role }) => role)).size === list.length, "Two prompts have the same role");

/** @param saved Prompts that add to the built-in ones or replace them: a list, or its JSON. */
export function createSystemPrompts(saved: string | readonly SystemPrompt[] = []): SystemPrompts {
  const own = new Map(
    check(entries, typeof saved === "string" ? parse(saved) : saved).map((each) => [each.role, each]),
  );
  const roles = () => [...new Set([...builtIn.keys(), ...own.keys()])];
  function get(role: string): SystemPrompt | undefined {
    const content = own.get(role)?.content ?? builtIn.get(role);
    return content === undefined ? undefined : { ...own.get(role), role, content };
  }
  const toJSON = () => roles().flatMap((role) => get(role) ?? []);
  return {
    get,
    toJSON,
    set(prompt) {
      const checked = check(entry, prompt);
      own.set(checked.role, checked);
    },
    remove: (role) => own.delete(role),
    list: () => toJSON().map((prompt) => ({ ...prompt, builtIn: builtIn.has(prompt.role) })),
    render(role, variables = {}, { fallback } = {}) {
      const content = get(role)?.content ?? fallback;
      if (content !== undefined) return compileTemplate(content).render(variables);
      throw new WhetstoneError("NOT_FOUND", `There is no system prompt for the role "${role}".`, {
        hint: `The roles are ${roles().join(", ")}.`,
      });
    },
  };
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\ufeff/, ""));
  } catch (cause) {
    throw new WhetstoneError("INVALID_ARGUMENT", `The saved system prompts are not JSON: ${messageOf(cause)}.`, {
      cause,
    });
  }
}
