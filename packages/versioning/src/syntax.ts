import { compileTemplate, hasLogic, isSlot, type Prompt, type Section, type Syntax } from "@x/core";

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

function inSyntax(prompt: Prompt, syntax: Syntax): Prompt | undefined {
  if (prompt.syntax === syntax) return prompt;
  if (hasLogic(prompt.syntax)) return undefined;
  let keepsMeaning = true;
  function convert(text: string): string {
    const converted = fill(text, prompt.syntax, (name) => (syntax === "single" ? `{${name}}` : `{{${name}}}`));
    const mark = (name: string) => `\0${name}\0`;
    keepsMeaning &&= fill(converted, syntax, mark) === fill(text, prompt.syntax, mark);
    return converted;
  }
  const convertAll = (sections: readonly Section[]) =>
    sections.map((section) => (isSlot(section) ? section : { ...section, content: convert(section.content) }));
  const sections = convertAll(prompt.sections);
  const variants = prompt.variants && {
    overrides: prompt.variants.overrides?.map((override) => ({
      ...override,
      system: override.system && convert(override.system),
      user: override.user && convert(override.user),
      sections: override.sections && convertAll(override.sections),
    })),
    addOns: prompt.variants.addOns?.map((addOn) => ({ ...addOn, content: convert(addOn.content) })),
  };
  return keepsMeaning ? { ...prompt, syntax, sections, ...(variants && { variants }) } : undefined;
}

export function fill(text: string, syntax: Syntax, value: (name: string) => string): string {
  const template = compileTemplate(text, syntax);
  return template.render(Object.fromEntries(template.variables.map((name) => [name, value(name)])));
}
