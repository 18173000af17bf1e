import * as z from "zod";
import { canonicalJson } from "../canonical.js";
import { isWhetstoneError, type Place, WhetstoneError } from "../error.js";
import { dotpromptFault } from "./dotprompt.js";
import { inputVariables, optionalVariables } from "./layout.js";
import { type Include, isSlot, type Prompt, type PromptInput, type Section } from "./prompt.js";
import { detectSyntax, lookUp } from "./template.js";
import { applyLayers, variantTexts } from "./variants/apply.js";
import { variantsFault } from "./variants/fault.js";

// z.record would drop a key named "__proto__", which a column may be called.
const record = z.custom<Record<string, unknown>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "Invalid input: expected an object",
);
const slot = z.strictObject({ slot: z.string().min(1) });
const pin = z.strictObject({
  name: z.string().min(1),
  id: z.string().regex(/^[\da-f]{64}$/),
  ref: z.string().min(1).optional(),
});
const text = z.strictObject({
  role: z.enum(["system", "user", "assistant"]),
  content: z.string(),
  name: z.string().min(1).optional(),
  frozen: z.boolean().optional(),
  included: z.array(pin).min(1).optional(),
});
const include = z.strictObject({ include: z.string().min(1), role: text.shape.role.optional(), name: text.shape.name });
const pool = z.array(z.strictObject({ input: record, output: z.string() }));
const examples = z.strictObject({
  pool,
  nearest: z.strictObject({ retriever: z.string().min(1), count: z.int().positive() }).optional(),
  references: z
    .array(z.strictObject({ id: pin.shape.id, at: z.int().min(0) }))
    .min(1)
    .optional(),
});
const settings = z.strictObject({
  temperature: z.number().min(0).optional(),
  topP: z.number().gt(0).max(1).optional(),
  maxTokens: z.int().positive().optional(),
  stop: z.array(z.string().min(1)).optional(),
  seed: z.int().optional(),
});
const filled = z.string().regex(/\S/, "It must not be blank");
const repeats = z.int().min(1).max(100).optional();
const language = filled.optional();
const strategy = z.discriminatedUnion(
  "name",
  [
    z.strictObject({ name: z.literal("simple") }),
    z.strictObject({ name: z.literal("cot"), language }),
    z.strictObject({ name: z.literal("self_consistent"), samples: repeats, language }),
    z.strictObject({ name: z.enum(["multi_hop", "step_back", "least_to_most"]), steps: repeats, language }),
  ],
  "A stored strategy is { name } with one of simple, cot, multi_hop, self_consistent, step_back and least_to_most",
);
const words = z.union([filled, z.array(filled).min(1)], "It must be a text or a list of texts").optional();
const match = z.strictObject({ model: filled.optional(), family: words, tier: words });
const override = match.extend({
  name: filled,
  system: z.string().optional(),
  user: filled.optional(),
  sections: z.array(z.union([slot, text])).optional(),
  examples: examples.omit({ references: true }).optional(),
  settings: settings.optional(),
  strategy: strategy.optional(),
});
const equals = z.union([z.string(), z.number(), z.boolean()]).optional();
const addOn = z.strictObject({
  name: filled,
  when: match.extend({ variable: filled.optional(), equals, contains: words }).optional(),
  role: z.enum(["system", "user"]).optional(),
  content: filled,
});
const variants = z.strictObject({ overrides: z.array(override).optional(), addOns: z.array(addOn).optional() });
const fields = z.strictObject({
  syntax: z.enum(["double", "single", "dotprompt"]).optional(),
  template: z.string().optional(),
  system: z.string().optional(),
  messages: z.array(z.unknown()).optional(),
  sections: z.array(z.unknown()).optional(),
  examples: z.unknown().optional(),
  settings: settings.optional(),
  variants: variants.optional(),
  strategy: strategy.optional(),
  tools: z
    .array(z.strictObject({ name: z.string().min(1), description: z.string().optional(), parameters: record }))
    .optional(),
  inputSchema: record.optional(),
  outputSchema: record.optional(),
  dotprompt: z
    .strictObject({
      variables: z.array(z.string()),
      optional: z.array(z.string()),
      defaults: record,
      partials: z.record(z.string(), z.string()),
    })
    .optional(),
  includes: z.array(include.extend({ at: z.int().min(0).optional() })).optional(),
});

const defined = new WeakSet<object>();

/**
 * Checks a prompt and returns its canonical, frozen form, in which an empty field is an absent one.
 * @param place Where the prompt came from, for errors.
 */
export function definePrompt(input: PromptInput, place?: Place): Prompt {
  if (typeof input === "object" && defined.has(input)) return input as Prompt;
  function refuse(problem: string, field?: string): never {
    throw new WhetstoneError("INVALID_PROMPT", problem, { place: { ...place, field } });
  }
  function parse<T>(schema: z.ZodType<T>, value: unknown, ...path: PropertyKey[]): T {
    const { data, error } = schema.safeParse(value);
    const issue = error?.issues[0];
    return issue ? refuse(`${issue.message}.`, [...path, ...issue.path].join(".")) : (data as T);
  }

  const given = parse(fields, typeof input === "string" ? { template: input } : input);
  const bodies = (["template", "messages", "sections"] as const).filter((key) => given[key] !== undefined);
  if (bodies.length !== 1) refuse('A prompt needs exactly one of "template", "messages" and "sections".');
  const parts = (given.messages ?? given.sections ?? []).map((section, at) => {
    const has = (key: string) => Object.hasOwn(Object(section), key);
    return parse<Section | Include>(has("slot") ? slot : has("include") ? include : text, section, ...bodies, at);
  });
  if (given.template !== undefined) parts.push({ role: "user", content: given.template });
  if (given.system !== undefined) parts.unshift({ role: "system", content: given.system });
  for (const [index, { at = index, ...part }] of (given.includes ?? []).entries()) parts.splice(at, 0, part);
  const sections = parts.filter((part): part is Section => !("include" in part));
  const includes = parts.flatMap((part, at) => ("include" in part ? { ...part, at } : []));
  if (parts.every((part) => "content" in part && part.content.trim() === "")) refuse("The prompt is empty.");

  const texts = sections.flatMap((section) => (isSlot(section) ? [] : [section]));
  const names = texts.flatMap((section) => section.name ?? []);
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated) refuse(`Two sections are named "${repeated}".`, bodies[0]);

  const shown: Prompt["examples"] = Array.isArray(given.examples)
    ? { pool: parse(pool, given.examples, "examples") }
    : parse(examples.optional(), given.examples, "examples");
  const [overrides, addOns] = [unlessEmpty(given.variants?.overrides), unlessEmpty(given.variants?.addOns)];
  const prompt: Prompt = {
    syntax: given.syntax ?? detectSyntax([...texts.map((section) => section.content), ...variantTexts(given)]),
    sections: sections.map((section) =>
      isSlot(section) ? section : { ...section, frozen: section.frozen || Boolean(section.included) || undefined },
    ),
    examples: shown?.pool.length || shown?.references ? shown : undefined,
    settings: Object.values(given.settings ?? {}).some((value) => value !== undefined) ? given.settings : undefined,
    tools: given.tools?.length ? given.tools : undefined,
    inputSchema: given.inputSchema,
    outputSchema: given.outputSchema,
    variants: overrides || addOns ? { overrides, addOns } : undefined,
    strategy: given.strategy?.name === "simple" ? undefined : given.strategy,
    dotprompt: given.dotprompt,
    includes: includes.length > 0 ? includes : undefined,
  };
  const fault = dotpromptFault(prompt);
  if (fault) refuse(fault, "syntax");
  if (prompt.strategy && (prompt.tools || prompt.outputSchema)) {
    refuse(
      "A strategy has the model reason in plain text, so it goes with neither tools nor an output schema.",
      "strategy",
    );
  }
  const wrong = variantsFault(prompt);
  if (wrong) refuse(...wrong);
  for (const [at, layer] of (overrides ?? []).entries()) {
    try {
      definePrompt(applyLayers(prompt, [layer]));
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_PROMPT")) throw error;
      refuse(`Under this override the prompt is not valid. ${error.message}`, `variants.overrides.${at}`);
    }
  }
  if (prompt.examples && !prompt.includes) {
    const needed = inputVariables(prompt);
    if (needed.length === 0) refuse("Examples need a last user message that has a variable.", "examples");
    const optional = optionalVariables(prompt);
    prompt.examples.pool.forEach((example, at) => {
      const missing = needed.find(
        (variable) => !optional.includes(variable) && lookUp(example.input, variable) === undefined,
      );
      if (missing) refuse(`This example has no value for "${missing}".`, `examples.${at}.input`);
    });
  }

  // The order of keys inside a value shows when it is rendered, so the copy takes the order that the id is made of.
  const copy: Prompt = JSON.parse(canonicalJson(prompt), (_, value) => Object.freeze(value));
  defined.add(copy);
  return copy;
}

function unlessEmpty<T>(list?: readonly T[]): readonly T[] | undefined {
  return list?.length ? list : undefined;
}
