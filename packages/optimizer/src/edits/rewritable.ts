import type { Prompt, TextSection } from "@x/core";
import type { Search } from "../search.js";
import { textSections } from "./sections.js";

/** The sections of `prompt` that the optimiser may rewrite, the longest first. */
export function rewritable({ section: focus }: Pick<Search, "section">, prompt: Prompt): TextSection[] {
  const open = textSections(prompt).filter((section) => !section.frozen);
  // The list of labels is drawn from the data, and a model could only spoil it.
  const chosen = open.filter(({ name }) => (focus === undefined ? name !== "answer-format" : name === focus));
  return chosen.sort((a, b) => b.content.length - a.content.length);
}

/** The instruction in a rewriting model's reply: the last one in tags, or else the whole reply without its code fence. */
export function instructionIn(reply: string | undefined): string | undefined {
  if (reply === undefined) return undefined;
  const opened = reply.lastIndexOf("<instruction>");
  if (opened !== -1)
    return (
      reply
        .slice(opened + "<instruction>".length)
        .split("</instruction>")[0]
        ?.trim() || undefined
    );
  return (/^\s*```\w*\n([\s\S]*)```\s*$/.exec(reply)?.[1] ?? reply).trim() || undefined;
}
