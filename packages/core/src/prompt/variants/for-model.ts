import { WhetstoneError } from "../../error.js";
import { definePrompt } from "../define-prompt.js";
import type { AddOn, Override, Prompt } from "../prompt.js";
import type { Variables } from "../template.js";
import { applyLayers, layerOf, parts } from "./apply.js";
import { inputMeets, namesModel, rankOf } from "./match.js";

/**
 * The prompt as the model of this id gets it. Add-ons that depend on the input stay in it, for rendering to decide.
 * A prompt that is the same for every model is returned itself; any other needs the id.
 */
export function forModel(prompt: Prompt, model: string | undefined): Prompt {
  const { overrides, addOns = [] } = prompt.variants ?? {};
  if (!overrides && !addOns.some(({ when }) => namesModel(when))) return prompt;
  if (model === undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "This prompt has variants, so its text depends on the model.", {
      hint: 'Choose with forModel(prompt, "openai:NAME") or createRenderer(prompt, { model }).',
    });
  }
  const kept = addOns
    .filter((addOn) => modelMeets(addOn, model))
    .map(({ when: { variable, equals, contains } = {}, ...addOn }) =>
      variable === undefined ? addOn : { ...addOn, when: { variable, equals, contains } },
    );
  return definePrompt({ ...applyLayers(prompt, layersFor(prompt, model)), variants: { addOns: kept } });
}

/** Where each part of a rendered prompt comes from. */
export interface VariantChoice {
  /** The name of the override that gave each part; `null` for the base. */
  readonly parts: Readonly<Record<(typeof parts)[number], string | null>>;
  readonly addOns: readonly { readonly name: string; readonly role: "system" | "user"; readonly applied: boolean }[];
}

export function explainVariants(prompt: Prompt, model: string, variables: Variables = {}): VariantChoice {
  const layers = layersFor(prompt, model);
  const chosen = parts.map((part) => [part, layerOf(part, layers)?.name ?? null]);
  return {
    parts: Object.fromEntries(chosen),
    addOns: (prompt.variants?.addOns ?? []).map((addOn) => ({
      name: addOn.name,
      role: addOn.role ?? "user",
      applied: modelMeets(addOn, model) && inputMeets(addOn, variables),
    })),
  };
}

function modelMeets({ when = {} }: AddOn, model: string): boolean {
  return rankOf(when, model) !== undefined;
}

/** The overrides that match, the narrowest first, and equally narrow ones as they are listed. */
function layersFor({ variants }: Prompt, model: string): Override[] {
  const ranked = (variants?.overrides ?? []).flatMap((layer) => {
    const rank = rankOf(layer, model);
    return rank ? { layer, rank } : [];
  });
  const order = (a: number[], b: number[]) => b.map((value, at) => value - (a[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.sort((a, b) => order(a.rank, b.rank)).map(({ layer }) => layer);
}
