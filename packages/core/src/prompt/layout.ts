import { WhetstoneError } from "../error.js";
import { dotpromptSource } from "./dotprompt.js";
import { type AddOn, isSlot, type Prompt, type SlotSection, type TextSection } from "./prompt.js";
import { compileTemplate, type Template } from "./template.js";

export interface Turn {
  readonly role: TextSection["role"];
  readonly templates: Template[];
}

/** A prompt compiled for rendering. */
export interface Layout {
  readonly turns: readonly (Turn | SlotSection)[];
  readonly addOns: readonly (AddOn & { readonly template: Template })[];
  readonly variables: readonly string[];
  /** Those of `variables` that may be absent. */
  readonly optional: readonly string[];
  /** The others. */
  readonly required: readonly string[];
  /** The last user message, which examples imitate. */
  readonly input?: Turn;
  /** Examples stand before this turn: the conversation's slot if it comes before the input, else the input. */
  readonly examplesAt: number;
}

const layouts = new WeakMap<Prompt, Layout>();

export function layoutOf(prompt: Prompt): Layout {
  let layout = layouts.get(prompt);
  if (!layout) {
    if (prompt.includes) {
      throw new WhetstoneError("INVALID_PROMPT", `This prompt has yet to include "${prompt.includes[0]?.include}".`, {
        hint: "Commit it, or pass it through a registry's resolveIncludes.",
      });
    }
    layout = compile(prompt);
    layouts.set(prompt, layout);
  }
  return layout;
}

/** The names that a prompt needs values for, slots and every variant included, each once. */
export function variablesOf(prompt: Prompt): readonly string[] {
  return layoutOf(prompt).variables;
}

/** Those of `variablesOf` that may be absent. Only a `dotprompt` template, the condition of an add-on and roles have any. */
export function optionalVariables(prompt: Prompt): readonly string[] {
  return prompt.dotprompt || prompt.variants || prompt.roles ? layoutOf(prompt).optional : [];
}

/** The variables of the last user message: those that an example needs. */
export function inputVariables(prompt: Prompt): readonly string[] {
  // Which message is the last is known only once the template has run.
  if (prompt.dotprompt) return prompt.dotprompt.variables.filter((name) => name !== "history");
  const { input } = layoutOf(prompt);
  return input ? namesIn([input]) : [];
}

/** The variable that takes chunks, where the prompt has a `context`. */
export const chunksVariable = ({ context }: Pick<Prompt, "context">) => context && (context.variable ?? "context");

/** A role's text is a plain template, also where the prompt's own has logic. */
export const roleTemplate = (text: string, { syntax }: Pick<Prompt, "syntax">) =>
  compileTemplate(text, syntax === "single" ? "single" : "double");

function compile({ sections, syntax, dotprompt, variants, roles }: Prompt): Layout {
  const source = dotpromptSource({ sections, syntax });
  const turns: (Turn | SlotSection)[] = [];
  for (const section of sections) {
    if (section === source) continue;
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
  const addOns = (variants?.addOns ?? []).map((addOn) => ({
    ...addOn,
    template: compileTemplate(addOn.content, syntax),
  }));
  const needed = [
    ...namesIn(turns),
    ...(variants?.overrides ?? []).flatMap(({ system = "", user = "", sections = [] }) => [
      ...[system, user].flatMap((text) => compileTemplate(text, syntax).variables),
      ...compile({ sections, syntax }).variables,
    ]),
    ...addOns.flatMap(({ template, when }) => template.variables.filter((name) => name !== when?.variable)),
  ];
  if (roles && !Object.hasOwn(roles, "default")) needed.push("role");
  const tested = [
    ...addOns.flatMap(({ when }) => when?.variable ?? []),
    ...(roles ? ["role", ...Object.values(roles).flatMap((text) => roleTemplate(text, { syntax }).variables)] : []),
  ];
  const variables = [...new Set([...needed, ...tested, ...(dotprompt?.variables ?? [])])];
  const optional = new Set([...tested, ...(dotprompt?.optional ?? [])]);
  for (const name of needed) optional.delete(name);
  const required = variables.filter((name) => !optional.has(name));
  return { turns, addOns, variables, optional: [...optional], required, input, examplesAt };
}

function namesIn(turns: readonly (Turn | SlotSection)[]): string[] {
  const names = turns.flatMap((turn) =>
    "slot" in turn ? [turn.slot] : turn.templates.flatMap((each) => each.variables),
  );
  return [...new Set(names)];
}
