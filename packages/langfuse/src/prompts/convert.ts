import {
  definePrompt,
  hashOf,
  isSlot,
  type Prompt,
  render,
  type TextSection,
  variablesOf,
  WhetstoneError,
} from "@x/core";
import type { LangfuseMessage, LangfuseTemplate } from "../types.js";

const roles = new Map<string, TextSection["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
]);

export const isPlaceholder = (message: LangfuseMessage): message is Extract<LangfuseMessage, { name: string }> =>
  message.type === "placeholder";

export const messagesOf = (template: LangfuseTemplate): readonly LangfuseMessage[] =>
  typeof template === "string" ? [{ role: "user", content: template }] : template;

export function toPrompt(template: LangfuseTemplate): Prompt {
  const sections = messagesOf(template).map((message) =>
    isPlaceholder(message)
      ? { slot: message.name }
      : { role: roles.get(message.role.toLowerCase()) ?? "user", content: message.content },
  );
  return definePrompt({ syntax: "double", sections });
}

/** The messages from which Langfuse's SDKs make what `render` makes of this prompt. */
export function toMessages(prompt: Prompt, title: string): LangfuseMessage[] {
  function refuse(reason: string): never {
    throw new WhetstoneError("INVALID_PROMPT", `A Langfuse SDK cannot render ${title}: ${reason}.`, {
      hint: "Serve it with Whetstone's client, or move the label to another version.",
    });
  }
  if (prompt.dotprompt) refuse("it is a dotprompt template");
  if (prompt.strategy) refuse(`it is run by the strategy "${prompt.strategy.name}"`);
  if (prompt.context) refuse("it chooses among chunks");
  if (prompt.roles) refuse("it varies by role");
  if (prompt.examples?.nearest) refuse("it chooses its examples for each input");
  if (prompt.variants?.overrides) refuse("it varies by model");
  if (prompt.variants?.addOns?.some(({ when = {} }) => Object.keys(when).length > 0)) {
    refuse("it has an add-on with a condition");
  }

  // It is rendered with a mark for each value, so that the layout is the renderer's own. No text holds its own hash.
  const mark = hashOf(prompt);
  const names = variablesOf(prompt);
  const slots = new Set(prompt.sections.filter(isSlot).map(({ slot }) => slot));
  const standIn = (name: string, at: number) =>
    slots.has(name) ? [{ role: "tool", content: name, toolCallId: mark }] : `${mark}${at}${mark}`;
  const messages = render(prompt, Object.fromEntries(names.map((name, at) => [name, standIn(name, at)])));

  return messages.map(({ role, content }) => {
    if (role === "tool") return { type: "placeholder", name: content };
    if (content.includes(`"${mark}"`)) refuse("one name is both a slot and a variable");
    const pieces = content.split(mark);
    const written = pieces.map((piece, at) => {
      if (at % 2 === 1) return `{{${names[Number(piece)]}}}`;
      // The two SDKs share no way to escape a brace.
      const opens = piece.includes("{{") || (piece.endsWith("{") && at < pieces.length - 1);
      return opens ? refuse('its text has "{{", or "{" before a variable, which would be read as a tag') : piece;
    });
    return { type: "chatmessage", role, content: written.join("") };
  });
}
