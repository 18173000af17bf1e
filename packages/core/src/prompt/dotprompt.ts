import type { Message } from "../ports/model.js";
import { isSlot, type Prompt, type SlotSection, type TextSection } from "./prompt.js";
import type { Variables } from "./template.js";

/** Whether templates of this syntax have conditions and loops. Both kinds are stored alike, and need an engine. */
export const hasLogic = (syntax: Prompt["syntax"]) => syntax === "dotprompt" || syntax === "jinja";

/** Compiles the source of a prompt whose syntax is `dotprompt` or `jinja`. `@x/versioning` has one. */
export type DotpromptEngine = (prompt: Prompt) => Promise<(variables: Variables) => (Message | SlotSection)[]>;

/**
 * The section that holds the template of a `dotprompt` or `jinja` prompt, roles and all. Its other sections are system text in
 * the `double` syntax, which is how an optimiser adds to a prompt that it may not rewrite.
 */
export function dotpromptSource({ syntax, sections }: Pick<Prompt, "syntax" | "sections">): TextSection | undefined {
  if (!hasLogic(syntax)) return undefined;
  return sections.find((section): section is TextSection => !isSlot(section) && section.name === "dotprompt");
}

/** What is wrong with the way that a prompt uses the `dotprompt` syntax, if anything is. */
export function dotpromptFault(prompt: Prompt): string | undefined {
  if (!hasLogic(prompt.syntax)) return prompt.dotprompt && 'The field "dotprompt" needs the syntax "dotprompt".';
  const source = dotpromptSource(prompt);
  if (!prompt.dotprompt || !source?.frozen || source.role !== "user") {
    return `The syntax "${prompt.syntax}" needs the field "dotprompt" and a frozen user section of that name, which reading a ${prompt.syntax === "jinja" ? ".j2" : ".prompt"} file makes.`;
  }
  const isAllowed = prompt.sections.every((each) => each === source || (!isSlot(each) && each.role === "system"));
  return isAllowed ? undefined : "Only system sections may stand beside a dotprompt template.";
}
