import { canonicalJson } from "../../canonical.js";
import { isSlot, type Override, type Prompt } from "../prompt.js";
import { parts } from "./apply.js";
import { namesModel } from "./match.js";

type Fault = [problem: string, field: string];

/** The first thing wrong with a prompt's variants that their shape alone does not show. */
export function variantsFault(prompt: Prompt): Fault | undefined {
  if (!prompt.variants) return undefined;
  if (prompt.dotprompt) return ["A dotprompt template with logic cannot have variants. Use a YAML prompt.", "variants"];
  const { overrides = [], addOns = [] } = prompt.variants;
  const names = new Map<string, number>();
  const matches = new Map<string, Override>();
  const isRepeat = (name: string) => names.size === names.set(name, 1).size;
  for (const [at, override] of overrides.entries()) {
    const { name, model, family = [], tier = [] } = override;
    const field = `variants.overrides.${at}`;
    if (isRepeat(name)) return [`Two variants are named "${name}".`, `${field}.name`];
    const key = canonicalJson([
      model,
      ...[family, tier].map((words) =>
        [words]
          .flat()
          .map((word) => word.toLowerCase())
          .sort(),
      ),
    ]);
    const twin = matches.get(key);
    matches.set(key, override);
    const problem = twin
      ? `It is for the same models as "${twin.name}". Make the two one.`
      : overrideFault(override, prompt);
    if (problem) return [problem, field];
  }
  for (const [at, { name, when = {} }] of addOns.entries()) {
    const field = `variants.addOns.${at}`;
    if (isRepeat(name)) return [`Two variants are named "${name}".`, `${field}.name`];
    const tests = [when.equals, when.contains].filter((test) => test !== undefined).length;
    if (tests > Number(when.variable !== undefined)) {
      return ['A condition names a "variable", with at most one of "equals" and "contains".', `${field}.when`];
    }
  }
  return undefined;
}

function overrideFault(override: Override, base: Prompt): string | undefined {
  const { model, family, tier, sections, system, user } = override;
  if (!namesModel(override) || (model && (family || tier)))
    return 'It needs a "family", a "tier", both, or else a "model".';
  if (!sections) {
    if (parts.some((part) => override[part] !== undefined)) return undefined;
    return `It changes nothing. Give it one of ${parts.join(", ")}.`;
  }
  if (!model || (system ?? user) !== undefined)
    return '"sections" are for one "model", in place of "system" and "user".';
  // Otherwise a change of policy would pass one model by.
  const texts = new Set(sections.flatMap((section) => (isSlot(section) ? [] : `${section.role} ${section.content}`)));
  for (const section of base.sections) {
    if (isSlot(section) || !section.frozen || texts.has(`${section.role} ${section.content}`)) continue;
    return `Its sections lack the frozen text of "${section.name ?? section.role}". Copy that in, or remove this override.`;
  }
  return undefined;
}
