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
const longestCaption = 80;

/** The open section of `search.best` that holds its instructions. Where there is none, it warns in the name of `method`. */
export function targetOf(search: Search, method: string): Target | undefined {
  const prompt = search.section === undefined ? separateInput(search.best) : search.best;
  const open = openSections(search, prompt, method);
  const section =
    open.find((each) => each.content.length > longestCaption || !hasVariables(each.content, prompt.syntax)) ?? open[0];
  return (
    section && {
      text: section.content,
      withText: (content) => replaceSection(prompt, section, { ...section, content }),
    }
  );
}

export function openSections(search: Search, prompt: Prompt, method: string): TextSection[] {
  // An assistant's turn is an answer, not an instruction, unless the user chose it.
  const open = rewritable(search, prompt).filter(({ role }) => role !== "assistant" || search.section !== undefined);
  if (open.length === 0) {
    const why = search.section === undefined ? "no section is open" : `"${search.section}" is frozen or absent`;
    search.warn(`${method} could rewrite nothing: ${why}.`);
  }
  return open;
}

/** Adds a paragraph where it does not come between the input and the answer. */
export function withParagraph(prompt: Prompt, section: TextSection, paragraph: string): Prompt {
  const asks = section.role === "user" && hasVariables(section.content, prompt.syntax);
  const parts = asks ? [paragraph, section.content] : [section.content, paragraph];
  return replaceSection(prompt, section, { ...section, content: parts.filter(Boolean).join("\n\n") });
}

export async function askForText(search: Search, request: string, temperature: number): Promise<string | undefined> {
  return instructionIn(await search.ask([{ role: "user", content: request }], { temperature }));
}
