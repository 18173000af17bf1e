import { canonicalJson, definePrompt, isWhetstoneError, type Prompt, type PromptInput, WhetstoneError } from "@x/core";
import { isFields, own } from "../json.js";
import { listOf } from "../names.js";
import { inOneSyntax } from "../syntax.js";
import { type Conflict, type Decide, mapSides, type Resolution, type Sides } from "./conflict.js";
import { mergeSections } from "./merge-sections.js";
import { type Merger, mergeData, mergeFields, mergeItems, merger, mergeText, mergeWhole } from "./merge-values.js";

export interface Resolutions {
  /** By the `path` of each conflict. */
  readonly resolutions?: Readonly<Record<string, Resolution>>;
  /** The side that wins the other conflicts. */
  readonly prefer?: "ours" | "theirs";
}

/** `prompt` is there exactly when no conflict is left. */
export interface PromptMerge {
  readonly prompt?: Prompt;
  readonly conflicts: readonly Conflict[];
}

const mergePool = mergeItems((example) => canonicalJson(own(example as object, "input") ?? example), mergeWhole);
/** An empty field is stored as an absent one, so removing its last entry is not removing the field. */
const emptyAs =
  (empty: unknown, merge: Merger): Merger =>
  (sides, ...rest) =>
    merge(
      mapSides(sides, (side) => side ?? empty),
      ...rest,
    );
const either = merger(([, ours, theirs]) => ours ?? theirs);
const mergeReferences: Merger = (...args) => {
  const merged = emptyAs(
    [],
    mergeItems((each) => String(own(each as object, "id")), either),
  )(...args) as unknown[];
  return merged.length > 0 ? merged : undefined;
};
const mergeVariant = mergeFields((key) => (["system", "user", "content"].includes(key) ? mergeText : mergeWhole));
const mergeVariants = emptyAs(
  [],
  mergeItems((variant) => String(own(variant as object, "name")), mergeVariant),
);
const mergers: Readonly<Record<string, Merger>> = {
  sections: mergeSections,
  variants: emptyAs(
    {},
    mergeFields(() => mergeVariants),
  ),
  strategy: mergeWhole,
  // It follows from the schemas, and is worked out again once they are merged.
  fieldOrder: either,
  settings: emptyAs({}, mergeData),
  tools: emptyAs(
    [],
    mergeItems((tool) => String(own(tool as object, "name")), mergeData),
  ),
  examples: emptyAs(
    { pool: [] },
    mergeFields((key) => (key === "pool" ? mergePool : key === "references" ? mergeReferences : mergeData)),
  ),
  // The lists of variables follow from the source, and are worked out again once that is merged.
  dotprompt: mergeFields((key) => (key === "variables" || key === "optional" ? either : mergeData)),
};
const mergeAll = mergeFields((key) => mergers[key] ?? mergeData);

/** The merged fields, unchecked. Undefined where the sides have no syntax in common. */
export function mergeUnchecked([base, ours, theirs]: Sides<Prompt>, decide: Decide): Prompt | undefined {
  const preferred = ours.syntax === base.syntax ? theirs.syntax : ours.syntax;
  const sides = inOneSyntax([base, ours, theirs], preferred) as Sides<Prompt> | undefined;
  return sides && (mergeAll(sides, "", decide) as Prompt);
}

/** Combines what `ours` and `theirs` each changed in `base`. */
export async function mergePrompts(
  { base, ours, theirs }: Readonly<Record<"base" | "ours" | "theirs", PromptInput>>,
  options: Resolutions = {},
): Promise<PromptMerge> {
  return mergeSides(
    mapSides([base, ours, theirs], (side) => definePrompt(side)),
    options,
  );
}

export async function mergeSides(
  sides: Sides<Prompt>,
  { resolutions = {}, prefer }: Resolutions,
): Promise<PromptMerge> {
  const conflicts: Conflict[] = [];
  const met = new Set<string>();
  const decide: Decide = (conflict) => {
    met.add(conflict.path);
    const resolution = own(resolutions, conflict.path) ?? prefer;
    if (resolution !== undefined) return resolved(conflict, resolution);
    conflicts.push(conflict);
    return conflict.ours ?? conflict.theirs;
  };
  const [base, ours, theirs] = sides;
  function decideWhole(problem: string): Prompt {
    const conflict = { path: "prompt", kind: "prompt", base, ours, theirs, problem } as const;
    // Preferring a side must not drop the other's clean changes unasked.
    if (own(resolutions, "prompt") !== undefined) return definePrompt(decide(conflict) as PromptInput);
    conflicts.push(conflict);
    return ours;
  }

  let prompt = mergeUnchecked(sides, decide);
  if (!prompt) prompt = decideWhole("The sides have different template syntaxes, and neither can express the other.");
  else if (conflicts.length === 0) {
    try {
      prompt = definePrompt(prompt);
      if (prompt.dotprompt) prompt = await (await import("../files/dotprompt/source.js")).refreshed(prompt);
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_PROMPT")) throw error;
      prompt = decideWhole(error.message);
    }
  }
  const stray = Object.keys(resolutions).find((path) => !met.has(path));
  if (stray !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", `There is no conflict at "${stray}".`, {
      hint: met.size > 0 ? `The conflicts are at ${listOf([...met])}.` : "This merge has none.",
    });
  }
  return conflicts.length > 0 ? { conflicts } : { prompt, conflicts };
}

function resolved(conflict: Conflict, resolution: unknown): unknown {
  function refuse(problem: string): never {
    throw new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field: conflict.path } });
  }
  if (resolution === "ours" || resolution === "theirs") return conflict[resolution];
  if (!isFields(resolution) || Object.keys(resolution).some((key) => key !== "value")) {
    refuse('A resolution is "ours", "theirs" or { value }.');
  }
  const { value } = resolution;
  if (conflict.kind === "text" && typeof (value ?? "") !== "string") refuse("Lines can only be replaced by text.");
  if (conflict.kind === "order") {
    const names = conflict.ours as string[];
    const fits = Array.isArray(value) && value.length === names.length && names.every((name) => value.includes(name));
    if (!fits) refuse(`An order lists each of ${listOf(names)} once.`);
  }
  return value;
}
