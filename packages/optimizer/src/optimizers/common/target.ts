import type { Prompt, TextSection } from "@x/core";
import { instructionIn, rewritable } from "../../edits/rewritable.js";
import { hasVariables, replaceSection } from "../../edits/sections.js";
import { separateInput } from "../../edits/separate-input.js";
import type { Search } from "../../search.js";

/** The one piece of text that an optimiser works on. */
export interface Target {
  readonly text: string;
  withText(text: string): Prompt;
}

/** A section with a variable that is no longer than this only presents the input. */
const longestPresentation = 200;

/** The first of `sectionsToRewrite` in `search.best`. Where there is none, it warns in the name of `method`. */
export function targetOf(search: Search, method: string): Target | undefined {
  const prompt = search.section === undefined ? separateInput(search.best) : search.best;
  const [section] = sectionsToRewrite(search, prompt);
  if (section)
    return { text: section.content, withText: (content) => replaceSection(prompt, section, { ...section, content }) };
  warnNoneOpen(search, method);
  return undefined;
}

/** The sections worth rewriting, the longest first: beside real instructions, the few words around the input are not. */
export function sectionsToRewrite(search: Search, prompt: Prompt): TextSection[] {
  const open = instructing(search, prompt);
  const instructions = open.filter(
    ({ content }) => content.length > longestPresentation || !hasVariables(content, prompt.syntax),
  );
  return instructions.length > 0 ? instructions : open;
}

/** Every section that may take an instruction. Where there is none, it warns in the name of `method`. */
export function openSections(search: Search, prompt: Prompt, method: string): TextSection[] {
  const open = instructing(search, prompt);
  if (open.length === 0) warnNoneOpen(search, method);
  return open;
}

/** An assistant's turn is an answer, not an instruction, unless the user chose it. */
function instructing(search: Search, prompt: Prompt): TextSection[] {
  return rewritable(search, prompt).filter(({ role }) => role !== "assistant" || search.section !== undefined);
}

function warnNoneOpen({ section, warn }: Search, method: string): void {
  const why = section === undefined ? "no section is open" : `"${section}" is frozen or absent`;
  warn(`${method} could rewrite nothing: ${why}.`);
}

/** Adds a paragraph where it does not come between the input and the answer. */
export function withParagraph(prompt: Prompt, section: TextSection, paragraph: string): Prompt {
  const asks = section.role === "user" && hasVariables(section.content, prompt.syntax);
  const parts = asks ? [paragraph, section.content] : [section.content, paragraph];
  return replaceSection(prompt, section, { ...section, content: parts.filter(Boolean).join("\n\n") });
}

export async function askForText(search: Search, request: string, temperature?: number): Promise<string | undefined> {
  const settings = temperature === undefined ? undefined : { temperature };
  const reply = await search.ask([{ role: "user", content: request }], settings);
  const instruction = instructionIn(reply);
  if (reply !== undefined && !instruction) search.warn("Replies of the rewriting model were empty, and were not used.");
  return instruction;
}
