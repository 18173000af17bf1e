import {
  type DotpromptDetails,
  definePrompt,
  dotpromptSource,
  type JsonSchema,
  type Prompt,
  type Variables,
} from "@x/core";
import { isMapping } from "../front-matter.js";
import { jinjaDetails } from "../jinja/engine.js";
import { type Inspection, inspect } from "./inspect.js";

/** The fields that an object's schema declares, each with its own schema. */
export function declaredIn(schema: JsonSchema | undefined): Map<string, unknown> {
  return new Map(isMapping(schema?.properties) ? Object.entries(schema.properties) : []);
}

/** What is stored beside a source, so that code without a parser knows its variables. */
export function detailsOf(found: Inspection, defaults: Variables = {}, schema?: JsonSchema): DotpromptDetails {
  const declared = declaredIn(schema);
  const demanded = Array.isArray(schema?.required) ? schema.required : [];
  const read = [
    ...found.variables,
    ...(found.readsAll ? declared.keys() : []),
    ...(found.hasHistory ? ["history"] : []),
  ];
  const variables = [...new Set(read)];
  const isNeeded = (name: string) =>
    !Object.hasOwn(defaults, name) && (declared.has(name) ? demanded.includes(name) : found.certain.has(name));
  return {
    variables,
    optional: variables.filter((name) => !isNeeded(name)),
    defaults,
    partials: found.partials,
  };
}

/** Inspects the source and the partials that a prompt holds. */
export function inspectStored(prompt: Prompt): Promise<Inspection> {
  const partials = new Map(Object.entries(prompt.dotprompt?.partials ?? {}));
  return inspect(
    dotpromptSource(prompt)?.content ?? "",
    async (name) => partials.get(name),
    (line, partial) => ({ line, field: partial === undefined ? "dotprompt" : `dotprompt.partials.${partial}` }),
  );
}

/** Lists the variables anew, since somebody may have edited the source in a YAML file. */
export async function refreshed(prompt: Prompt): Promise<Prompt> {
  if (!prompt.dotprompt) return prompt;
  const { defaults } = prompt.dotprompt;
  const dotprompt =
    prompt.syntax === "jinja"
      ? await jinjaDetails(dotpromptSource(prompt)?.content ?? "", defaults)
      : detailsOf(await inspectStored(prompt), defaults, prompt.inputSchema);
  return definePrompt({ ...prompt, dotprompt });
}
