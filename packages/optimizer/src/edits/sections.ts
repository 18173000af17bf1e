import {
  compileTemplate,
  definePrompt,
  isSlot,
  type Prompt,
  type Section,
  type Syntax,
  type TextSection,
} from "@x/core";
import { allDescriptions } from "./descriptions.js";

export function hasVariables(text: string, syntax: Syntax): boolean {
  return compileTemplate(text, syntax).variables.length > 0;
}

export function textSections(prompt: Prompt): TextSection[] {
  return prompt.sections.filter((section): section is TextSection => !isSlot(section));
}

/** A prompt's own text: its sections, and the descriptions in its tools and schema. Examples do not count. */
const textsOf = (prompt: Prompt) => [...textSections(prompt).map(({ content }) => content), ...allDescriptions(prompt)];

export const wordingOf = (prompt: Prompt) => textsOf(prompt).join("\n");

export const textLength = (prompt: Prompt) => textsOf(prompt).join("").length;

export function replaceSection(prompt: Prompt, section: Section, ...replacements: Section[]): Prompt {
  return definePrompt({
    ...prompt,
    sections: prompt.sections.flatMap((each) => (each === section ? replacements : each)),
  });
}

/** Sets the section `name`. A new one closes the system message, which is made if there is none. */
export function withSystemSection(prompt: Prompt, name: string, content: string): Prompt {
  const existing = textSections(prompt).find((section) => section.name === name);
  if (existing) return replaceSection(prompt, existing, { ...existing, content });
  const after = prompt.sections.findIndex((section) => isSlot(section) || section.role !== "system");
  const at = after === -1 ? prompt.sections.length : after;
  return definePrompt({ ...prompt, sections: prompt.sections.toSpliced(at, 0, { role: "system", name, content }) });
}
