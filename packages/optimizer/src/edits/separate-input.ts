import type { Prompt, Syntax } from "@x/core";
import { hasVariables, replaceSection, textSections, withSystemSection } from "./sections.js";

/** Text up to this long beside a variable is its caption, such as "Message:", and stays with it. */
const longestCaption = 60;

/**
 * Moves the instructions of the user's message into the system message and leaves the input. Examples repeat the
 * user's message, so without this each would repeat the instructions. No word is changed.
 */
export function separateInput(prompt: Prompt): Prompt {
  const sections = textSections(prompt);
  const asked = sections.filter((section) => section.role === "user");
  const [section] = asked;
  if (!section || asked.length > 1 || section.frozen || section.name) return prompt;

  const [before, input, after] = cut(section.content, prompt.syntax);
  const moved = [before, after].map((text) => text.trim()).filter(Boolean);
  if (moved.length === 0) return prompt;
  const kept = sections.find((each) => each.name === "instructions");
  if (kept && (kept.frozen || kept.role !== "system")) return prompt;
  const instructions = [...(kept ? [kept.content] : []), ...moved].join("\n\n");
  return withSystemSection(
    replaceSection(prompt, section, { ...section, content: input.trim() }),
    "instructions",
    instructions,
  );
}

function cut(text: string, syntax: Syntax): [before: string, input: string, after: string] {
  const pieces = text.split(/(?<=\n|[.!?] |[。！？])/);
  const hasVariable = (piece: string) => hasVariables(piece, syntax);
  let first = pieces.findIndex(hasVariable);
  let last = pieces.findLastIndex(hasVariable);
  if (first === -1) return ["", text, ""];

  const opens = (piece = "") => piece.length <= longestCaption && /(?:[:：>"`]|^#.*|^-{3,})\s*$/.test(piece);
  while (opens(pieces[first - 1])) first--;
  const closes = (piece = "") => /^(?:<\/|["`]{3}|-{3})/.test(piece);
  while (closes(pieces[last + 1])) last++;
  if (pieces.slice(last + 1).join("").length <= longestCaption) last = pieces.length;
  return [pieces.slice(0, first).join(""), pieces.slice(first, last + 1).join(""), pieces.slice(last + 1).join("")];
}
