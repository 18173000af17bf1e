import { isSlot, type Override, type Prompt, type Section, type TextSection } from "../prompt.js";

export const parts = ["system", "user", "examples", "settings", "strategy"] as const;

/** The override that gives a part, of those that match, the narrowest first. */
export function layerOf(part: (typeof parts)[number], layers: readonly Override[]): Override | undefined {
  const isText = part === "system" || part === "user";
  return layers.find((layer) => layer[part] !== undefined || (isText && layer.sections));
}

/** The prompt's fields under `layers`, unchecked and without its variants. */
export function applyLayers({ variants: _, ...base }: Prompt, layers: readonly Override[]): Prompt {
  const whole = layers.find((layer) => layer.sections)?.sections;
  let { sections } = base;
  for (const role of ["system", "user"] as const) {
    const layer = layerOf(role, layers);
    const content = layer?.[role];
    if (layer && content !== undefined) sections = replaced(sections, { role, content, name: `${layer.name}/${role}` });
  }
  return {
    ...base,
    sections: whole ?? sections,
    examples: layerOf("examples", layers)?.examples ?? base.examples,
    settings: layerOf("settings", layers)?.settings ?? base.settings,
    strategy: layerOf("strategy", layers)?.strategy ?? base.strategy,
  };
}

/** Puts `text` in the place of the open sections of the opening system messages, or of the last user message. */
function replaced(sections: readonly Section[], text: TextSection): Section[] {
  const [start, end] = rangeOf(sections, text.role);
  const old = sections.slice(start, end) as TextSection[];
  const open = old.find((section) => !section.frozen);
  // A name makes it join the frozen text before it, in one message.
  const name = open ? open.name : old.length > 0 ? text.name : undefined;
  const added = text.content === "" ? [] : [{ ...text, name }];
  const kept = old.flatMap((section) => (section === open ? added : section.frozen ? [section] : []));
  return [...sections.slice(0, start), ...kept, ...(open ? [] : added), ...sections.slice(end)];
}

function rangeOf(sections: readonly Section[], role: TextSection["role"]): [start: number, end: number] {
  const textAt = (at: number) => {
    const section = sections[at];
    return section && !isSlot(section) && section.role === role ? section : undefined;
  };
  if (role === "system") {
    let end = 0;
    while (textAt(end)) end++;
    return [0, end];
  }
  const last = sections.findLastIndex((_, at) => textAt(at));
  if (last < 0) return [sections.length, sections.length];
  let start = last;
  while (textAt(start)?.name && textAt(start - 1)) start--;
  return [start, last + 1];
}

/** Every template of a prompt's variants. */
export function variantTexts({ variants }: Pick<Prompt, "variants">): string[] {
  const { overrides = [], addOns = [] } = variants ?? {};
  return [
    ...overrides.flatMap(({ system = "", user = "", sections = [] }) => [
      system,
      user,
      ...sections.flatMap((section) => (isSlot(section) ? [] : section.content)),
    ]),
    ...addOns.map(({ content }) => content),
  ];
}
