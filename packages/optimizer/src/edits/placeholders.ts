import { compileTemplate, type Prompt, variablesOf } from "@x/core";
import { textSections } from "./sections.js";

/** Why `candidate` would not send the values that `original` sends, or nothing when it would. */
export function placeholderFault(original: Prompt, candidate: Prompt): string | undefined {
  const [had, has] = [variablesOf(original), variablesOf(candidate)];
  const lost = had.find((name) => !has.includes(name));
  if (lost) return `it lost the placeholder "${lost}"`;
  const gained = has.find((name) => !had.includes(name));
  if (gained) return `it has a new placeholder "${gained}"`;

  const repeated = usedMore(original, candidate, ["system", "user", "assistant"]);
  if (repeated) return `it repeats the placeholder "${repeated}"`;
  // Models obey these messages more readily than the user's, so users' text must not move into them.
  const moved = usedMore(original, candidate, ["system"]) ?? usedMore(original, candidate, ["assistant"]);
  return moved && `it moved the placeholder "${moved}" into a message that is not the user's`;
}

/** A name that stands more often in the candidate's sections of these roles than in the original's. */
function usedMore(original: Prompt, candidate: Prompt, roles: readonly string[]): string | undefined {
  const namesIn = (prompt: Prompt) =>
    textSections(prompt)
      .filter(({ role }) => roles.includes(role))
      .flatMap(({ content }) => compileTemplate(content, prompt.syntax).placeholders);
  const [before, after] = [namesIn(original), namesIn(candidate)];
  const count = (names: string[], name: string) => names.filter((each) => each === name).length;
  return [...new Set(after)].find((name) => count(after, name) > count(before, name));
}
