import type * as z from "zod";
import { canonicalJson } from "../canonical.js";
import { isWhetstoneError, type Place, WhetstoneError } from "../error.js";
import { dotpromptFault } from "./dotprompt.js";
import { fieldOrderOf, withFieldOrder } from "./field-order.js";
import { chunksVariable, inputVariables, optionalVariables, variablesOf } from "./layout.js";
import { type Include, isSlot, type Prompt, type PromptInput, type Section } from "./prompt.js";
import { examples, fields, include, pool, slot, text } from "./schema.js";
import { detectSyntax, lookUp } from "./template.js";
import { applyLayers, variantTexts } from "./variants/apply.js";
import { variantsFault } from "./variants/fault.js";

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
  const names = new Set<string>();
  for (const name of texts.flatMap((section) => section.name ?? [])) {
    if (names.has(name)) refuse(`Two sections are named "${name}".`, bodies[0]);
    names.add(name);
  }

  const shown: Prompt["examples"] = Array.isArray(given.examples)
    ? { pool: parse(pool, given.examples, "examples") }
    : parse(examples.optional(), given.examples, "examples");
  const [overrides, addOns] = [unlessEmpty(given.variants?.overrides), unlessEmpty(given.variants?.addOns)];
  const prompt: Prompt = {
    syntax:
      given.syntax ??
      detectSyntax([
        ...texts.map((section) => section.content),
        ...variantTexts(given),
        ...Object.values(given.roles ?? {}),
      ]),
    sections: sections.map((section) =>
      isSlot(section) ? section : { ...section, frozen: section.frozen || Boolean(section.included) || undefined },
    ),
    examples: shown?.pool.length || shown?.references ? shown : undefined,
    settings: Object.values(given.settings ?? {}).some((value) => value !== undefined) ? given.settings : undefined,
    tools: given.tools?.length ? given.tools : undefined,
    inputSchema: given.inputSchema,
    outputSchema: given.outputSchema,
    variants: overrides || addOns ? { overrides, addOns } : undefined,
    strategy: isPlain(given.strategy) ? undefined : given.strategy,
    context: given.context,
    roles: Object.keys(given.roles ?? {}).length > 0 ? given.roles : undefined,
    servedBy: given.servedBy,
    dotprompt: given.dotprompt,
    includes: includes.length > 0 ? includes : undefined,
  };
  const fault = dotpromptFault(prompt);
  if (fault) refuse(fault, "syntax");
  if (prompt.strategy && (prompt.strategy.name === "react") !== Boolean(prompt.tools))
    refuse(
      prompt.tools ? 'The only strategy that goes with tools is "react".' : 'The strategy "react" needs tools.',
      "strategy",
    );
  const chunks = prompt.context && !prompt.includes && chunksVariable(prompt);
  if (chunks && !variablesOf(prompt).includes(chunks))
    refuse(`The prompt has no variable "${chunks}" for the chunks to stand in.`, "context");
  const unfit = labelsFault(prompt);
  if (unfit) refuse(unfit, "settings.labels");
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
  const sorted: Prompt = JSON.parse(canonicalJson(prompt));
  const fieldOrder = fieldOrderOf(prompt);
  const copy = frozen(withFieldOrder(fieldOrder ? { ...sorted, fieldOrder } : sorted));
  defined.add(copy);
  return copy;
}

const isPlain = (strategy: Prompt["strategy"]) =>
  strategy?.name === "simple" && Object.values(strategy).filter(Boolean).length === 1;

function labelsFault({
  settings: { labels, labelBias = {} } = {},
  examples,
  tools,
  outputSchema,
  strategy,
}: Prompt): string | undefined {
  if (labels && (tools || outputSchema || strategy))
    return "An answer that is held to labels goes with no tools, output schema or strategy.";
  if (examples?.nearest?.weight !== undefined && !examples.nearest.shortlist) return "A weight needs a shortlist.";
  if (!labels && examples?.nearest?.shortlist) return "A shortlist needs the labels to choose from.";
  const stray = Object.keys(labelBias).find((label) => !labels?.includes(label));
  return stray === undefined ? undefined : `"${stray}" has a bias, but is not among the labels.`;
}

function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

function unlessEmpty<T>(list?: readonly T[]): readonly T[] | undefined {
  return list?.length ? list : undefined;
}
