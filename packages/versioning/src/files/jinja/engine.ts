import {
  compileTemplate,
  type DotpromptDetails,
  type DotpromptEngine,
  dotpromptSource,
  type Message,
  type PromptFields,
  type SlotSection,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { compileJinja } from "./compile.js";

/** `{{ role("system") }}` begins a message, `{{ turn(item.role) }}` one of a conversation, and `{{ slot() }}` stands for `history`. */
const functions = ["role", "turn", "slot"];

export const jinjaEngine: DotpromptEngine = async (prompt) => {
  const template = await compileJinja(dotpromptSource(prompt)?.content ?? "", functions);
  const unlisted = [...template.variables].find((name) => !prompt.dotprompt?.variables.includes(name));
  if (unlisted !== undefined) {
    throw new WhetstoneError("INVALID_PROMPT", `The template reads "${unlisted}", which its variables do not list.`, {
      place: { field: "dotprompt.variables" },
      hint: "Save the prompt as a file and commit that; reading a file makes the list anew.",
    });
  }
  return (values) => {
    // No value can hold a mark that was drawn after it was written.
    const mark = crypto.randomUUID();
    const begin = (allowed: readonly string[]) => (role: unknown) => {
      if (allowed.includes(String(role))) return `${mark}${role}${mark}`;
      throw new WhetstoneError("INVALID_ARGUMENT", `A message's role must be ${allowed.join(" or ")} here.`);
    };
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
    const own = {
      role: begin(["system", "user", "assistant"]),
      turn: begin(["user", "assistant"]),
      slot: () => `${mark}history${mark}`,
    };
    // A variable may have the name of a function that the template does not call.
    const called = Object.fromEntries(Object.entries(own).filter(([name]) => !template.variables.has(name)));
    return turnsOf(template.render({ ...prompt.dotprompt?.defaults, ...given, ...called }).split(mark));
  };
};

function turnsOf([first = "", ...pieces]: readonly string[]): (Message | SlotSection)[] {
  if (pieces.length === 0) return [{ role: "user", content: first }];
  const turns: (Message | SlotSection)[] = first.trim() ? [{ role: "user", content: first.trim() }] : [];
  for (let at = 0; at < pieces.length; at += 2) {
    const [role, content = ""] = [pieces[at], pieces[at + 1]?.trim()];
    if (role === "history") turns.push({ slot: "history" });
    if (content !== "") turns.push({ role: role === "history" ? "user" : (role as Message["role"]), content });
  }
  return turns;
}

export async function jinjaDetails(source: string, defaults: Variables = {}): Promise<DotpromptDetails> {
  const { variables, certain } = await compileJinja(source, functions);
  const names = [...new Set([...variables, ...(/\{\{-? *slot\(\)/.test(source) ? ["history"] : [])])];
  return {
    variables: names,
    optional: names.filter((name) => !certain.has(name) || Object.hasOwn(defaults, name)),
    defaults,
    partials: {},
  };
}

export type JinjaMessage = { readonly role: "system" | "user" | "assistant"; readonly content: string } | SlotSection;

const isPlain = (text: string) => {
  const template = compileTemplate(text, "double");
  return !/\{[{%#]/.test(template.render(Object.fromEntries(template.variables.map((name) => [name, " "]))));
};

/** Messages with only plain variables become an ordinary prompt, which optimisers can rewrite. Any others keep their source. */
export async function jinjaFields(messages: readonly JinjaMessage[], defaults: Variables = {}): Promise<PromptFields> {
  if (Object.keys(defaults).length === 0 && messages.every((each) => "slot" in each || isPlain(each.content)))
    return { syntax: "double", messages };
  const [only] = messages;
  const content =
    messages.length === 1 && only && "role" in only && only.role === "user"
      ? only.content
      : messages
          .map((each) => ("slot" in each ? slotTag(each) : `{{ role("${each.role}") }}\n${each.content}`))
          .join("\n");
  return {
    syntax: "jinja",
    sections: [{ role: "user", name: "dotprompt", frozen: true, content }],
    dotprompt: await jinjaDetails(content, defaults),
  };
}

function slotTag({ slot }: SlotSection): string {
  if (slot === "history") return "{{ slot() }}";
  throw new WhetstoneError(
    "INVALID_PROMPT",
    `Beside a Jinja template with logic, a conversation must be named "history", and not "${slot}".`,
  );
}
