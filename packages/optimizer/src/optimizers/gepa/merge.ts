import { definePrompt, isSlot, type Prompt } from "@x/core";
import { lineage, type Member } from "./family.js";

/**
 * Joins what two members changed since their common ancestor; `stronger` wins where they clash. There is nothing to
 * join when one descends from the other.
 */
export function merge(stronger: Member, other: Member): Prompt | undefined {
  const theirs = lineage(other);
  const ancestor = lineage(stronger).find((member) => theirs.includes(member));
  if (!ancestor || ancestor === stronger || ancestor === other) return undefined;
  const { sections } = stronger.prompt;
  if ([ancestor, other].some(({ prompt }) => prompt.sections.length !== sections.length)) return undefined;

  return definePrompt({
    ...stronger.prompt,
    sections: sections.map((section, at) => {
      const [base, second] = [ancestor.prompt.sections[at], other.prompt.sections[at]];
      if (!base || !second || isSlot(section) || isSlot(base) || isSlot(second)) return section;
      return { ...section, content: mergeText(base.content, section.content, second.content) };
    }),
  });
}

/** Most prompts have one section, so where both changed it, the lines that the second added to it are taken over. */
function mergeText(base: string, first: string, second: string): string {
  if (first === base) return second;
  const lines = (text: string) => text.split("\n").filter((line) => line.trim() !== "");
  const kept = lines(base).filter((line) => second.includes(line));
  // A text that was rewritten throughout would only repeat the first in other words.
  if (kept.length * 2 < lines(base).length) return first;
  return [first, ...lines(second).filter((line) => !base.includes(line) && !first.includes(line))].join("\n");
}
