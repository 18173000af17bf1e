import { compileTemplate, isSlot, type Prompt, type Syntax } from "@x/core";

/**
 * The prompts with their variables written in one syntax: `preferred` where that changes no meaning, else the other.
 * Undefined where either would turn some plain braces into a variable.
 */
export function inOneSyntax(prompts: readonly Prompt[], preferred: Syntax): Prompt[] | undefined {
  for (const syntax of [preferred, preferred === "double" ? "single" : "double"] as const) {
    const converted = prompts.map((prompt) => inSyntax(prompt, syntax));
    if (converted.every((prompt) => prompt !== undefined)) return converted;
  }
  return undefined;
}

export function inSyntax(prompt: Prompt, syntax: Syntax): Prompt | undefined {
  if (prompt.syntax === syntax) return prompt;
  if (prompt.syntax === "dotprompt") return undefined;
  const sections = prompt.sections.map((section) => {
    if (isSlot(section)) return section;
    const content = fill(section.content, prompt.syntax, (name) => (syntax === "single" ? `{${name}}` : `{{${name}}}`));
    const mark = (name: string) => `\0${name}\0`;
    return fill(content, syntax, mark) === fill(section.content, prompt.syntax, mark)
      ? { ...section, content }
      : undefined;
  });
  return sections.every((section) => section !== undefined) ? { ...prompt, syntax, sections } : undefined;
}

export function fill(text: string, syntax: Syntax, value: (name: string) => string): string {
  const template = compileTemplate(text, syntax);
  return template.render(Object.fromEntries(template.variables.map((name) => [name, value(name)])));
}
