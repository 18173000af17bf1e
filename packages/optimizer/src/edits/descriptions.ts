import { definePrompt, type JsonSchema, type Prompt } from "@x/core";
import { isObject } from "@x/evaluator";

/** The parts of a prompt that describe things to the model. */
export type Described = "tools" | "outputSchema";

/** The description of each tool, parameter or field by its path, such as `find_order.id`. One that has none has "". */
export function descriptionsOf(prompt: Prompt, part: Described): Record<string, string> {
  const found = new Map<string, string>();
  redescribe(prompt, part, (path, text) => found.set(path, text) && text);
  return Object.fromEntries(found);
}

/** Only descriptions can change here, so names and types stay whatever a rewriter replies. */
export function withDescriptions(prompt: Prompt, part: Described, texts: Readonly<Record<string, unknown>>): Prompt {
  return definePrompt({
    ...prompt,
    ...redescribe(prompt, part, (path, text) =>
      Object.hasOwn(texts, path) && typeof texts[path] === "string" ? texts[path].trim() : text,
    ),
  });
}

export const describedParts = (prompt: Prompt) =>
  (["tools", "outputSchema"] as const).filter((part) => Object.keys(descriptionsOf(prompt, part)).length > 0);

export const allDescriptions = (prompt: Prompt) =>
  describedParts(prompt).flatMap((part) => Object.values(descriptionsOf(prompt, part)).filter(Boolean));

type Change = (path: string, text: string) => string;

function redescribe({ tools, outputSchema }: Prompt, part: Described, change: Change): Pick<Prompt, Described> {
  if (part === "outputSchema") return { outputSchema: outputSchema && inFields(outputSchema, [], change) };
  return {
    tools: tools?.map((tool) => ({
      ...tool,
      description: change(tool.name, tool.description ?? "") || undefined,
      parameters: inFields(tool.parameters, [tool.name], change),
    })),
  };
}

function inFields(schema: JsonSchema, path: readonly string[], change: Change): JsonSchema {
  const inner = (value: unknown, at: readonly string[]): unknown =>
    Array.isArray(value) ? value.map((item) => inner(item, at)) : isObject(value) ? inFields(value, at, change) : value;
  function field([name, value]: [string, unknown]): [string, unknown] {
    if (!isObject(value)) return [name, value];
    const description = change(
      [...path, name].join("."),
      typeof value.description === "string" ? value.description : "",
    );
    return [name, { ...inFields(value, [...path, name], change), description: description || undefined }];
  }
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) => {
      if (["properties", "$defs", "definitions"].includes(key) && isObject(value))
        return [key, Object.fromEntries(Object.entries(value).map(field))];
      return [key, ["items", "prefixItems", "anyOf", "oneOf", "allOf"].includes(key) ? inner(value, path) : value];
    }),
  );
}
