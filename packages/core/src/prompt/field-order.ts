import type { JsonSchema } from "../ports/model.js";
import type { FieldOrder, Prompt } from "./prompt.js";

type Schemas = Pick<Prompt, "tools" | "outputSchema">;

/**
 * The order of the fields in the output schema and the tools, wherever canonical JSON would lose it. Models write fields
 * in the order that they are given, which decides whether the reasons come before the answer.
 */
export function fieldOrderOf(schemas: Schemas): FieldOrder | undefined {
  const order: Record<string, string[]> = {};
  arrange(schemas, (path, written, implied) => {
    if (written.some((name, at) => name !== implied[at])) order[path] = written;
    return written;
  });
  return Object.keys(order).length > 0 ? order : undefined;
}

/** A prompt that was read from canonical JSON, as a store keeps it, with the fields of its schemas back in order. */
export function withFieldOrder(sorted: Prompt): Prompt {
  return { ...sorted, ...arrange(sorted, (path, _, implied) => sorted.fieldOrder?.[path] ?? implied) };
}

/** Keywords that map names to schemas, and those that hold data. No key directly below either is a keyword. */
const maps = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);
const data = new Set(["const", "default", "enum", "examples"]);

/** Copies the schemas, with each object's `properties` in the order that `choose` gives. */
function arrange(
  { tools, outputSchema }: Schemas,
  choose: (path: string, written: string[], implied: string[]) => readonly string[],
): Schemas {
  function copy(value: unknown, path: string, isMap = false): unknown {
    if (Array.isArray(value)) return value.map((item, at) => copy(item, `${path}/${at}`));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      const inner = `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
      if (isMap) return [key, copy(item, inner)];
      if (data.has(key)) return [key, item];
      if (key !== "properties" || !isObject(item)) return [key, copy(item, inner, maps.has(key))];
      const written = Object.keys(item).filter((name) => item[name] !== undefined);
      // Stored ids depend on this order, so it never changes: the required fields as listed, then the others sorted.
      const implied = pick(item, [...(Array.isArray(value.required) ? value.required : []), ...written.toSorted()]);
      return [key, copy(pick(item, [...choose(path, written, Object.keys(implied)), ...written]), inner, true)];
    });
    return Object.fromEntries(entries);
  }
  return {
    ...(outputSchema && { outputSchema: copy(outputSchema, "outputSchema") as JsonSchema }),
    ...(tools && {
      tools: tools.map((tool, at) => ({
        ...tool,
        parameters: copy(tool.parameters, `tools/${at}/parameters`) as JsonSchema,
      })),
    }),
  };
}

function pick(fields: JsonSchema, names: readonly string[]): JsonSchema {
  const present = names.filter((name) => Object.hasOwn(fields, name) && fields[name] !== undefined);
  return Object.fromEntries(present.map((name) => [name, fields[name]]));
}

function isObject(value: unknown): value is JsonSchema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
