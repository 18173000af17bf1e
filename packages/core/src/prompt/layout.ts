import { isSlot, type Prompt, type SlotSection, type TextSection } from "./prompt.js";
import { compileTemplate, type Template } from "./template.js";

export interface Turn {
  readonly role: TextSection["role"];
  readonly templates: Template[];
}

/** A prompt compiled for rendering. */
export interface Layout {
  readonly turns: readonly (Turn | SlotSection)[];
  readonly variables: readonly string[];
  /** The last user message, which examples imitate. */
  readonly input?: Turn;
  /** Examples stand before this turn: the conversation's slot if it comes before the input, else the input. */
  readonly examplesAt: number;
}

const layouts = new WeakMap<Prompt, Layout>();

export function layoutOf(prompt: Prompt): Layout {
  let layout = layouts.get(prompt);
  if (!layout) {
    layout = compile(prompt);
    layouts.set(prompt, layout);
  }
  return layout;
}

/** The names that a prompt needs values for, slots included, each once. */
export function variablesOf(prompt: Prompt): readonly string[] {
  return layoutOf(prompt).variables;
}

/** The variables of the last user message: those that an example needs. */
export function inputVariables(prompt: Prompt): readonly string[] {
  const { input } = layoutOf(prompt);
  return input ? namesIn([input]) : [];
}

function compile({ sections, syntax }: Prompt): Layout {
  const turns: (Turn | SlotSection)[] = [];
  for (const section of sections) {
    if (isSlot(section)) {
      turns.push(section);
      continue;
    }
    const template = compileTemplate(section.content, syntax);
    const last = turns.at(-1);
    if (section.name && last && "role" in last && last.role === section.role) last.templates.push(template);
    else turns.push({ role: section.role, templates: [template] });
  }
  const input = turns.findLast((turn): turn is Turn => "role" in turn && turn.role === "user");
  const examplesAt = turns.findIndex((turn) => turn === input || "slot" in turn);
  return { turns, variables: namesIn(turns), input, examplesAt };
}

function namesIn(turns: readonly (Turn | SlotSection)[]): string[] {
  const names = turns.flatMap((turn) =>
    "slot" in turn ? [turn.slot] : turn.templates.flatMap((each) => each.variables),
  );
  return [...new Set(names)];
}
