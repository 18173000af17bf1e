import { isSlot, limits, optionalVariables, type Prompt, variablesOf } from "@x/core";
import { declaredIn } from "../files/dotprompt/source.js";
import { escapeUnprintable } from "../files/format-prompt.js";
import { isMapping } from "../files/front-matter.js";

interface Named {
  readonly name: string;
  readonly prompt: Prompt;
  readonly description?: string;
}

/** A TypeScript module whose `Prompts` gives each name the variables that it takes. It imports nothing. */
export function formatTypes(prompts: readonly Named[]): string {
  const members = prompts
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(
      ({ name, prompt, description }) => `${comment(description, "  ")}  ${literal(name)}: ${variablesType(prompt)};\n`,
    );
  return `${typesHeader}\n\nexport interface Prompts {\n${members.join("")}}\n`;
}

const typesHeader = "// Written by `whetstone types`. Edits are lost when it runs again.";

const literal = (value: unknown) => escapeUnprintable(JSON.stringify(value));
const printable = "string | number | boolean | object";
const conversation =
  'readonly { role: "system" | "user" | "assistant" | "tool"; content: string; [field: string]: unknown }[]';

function comment(text: unknown, indent: string): string {
  if (typeof text !== "string" || text.trim() === "") return "";
  // "@" would start a tag, such as one that strikes the member out or drops it from declarations.
  const safe = escapeUnprintable(text.replace(/\s+/g, " ").trim()).replaceAll("*/", "*\\/").replaceAll("@", "＠");
  return `${indent}/** ${safe} */\n`;
}

function variablesType(prompt: Prompt): string {
  const declared = declaredIn(prompt.inputSchema);
  const required = [prompt.inputSchema?.required].flat();
  const optional = optionalVariables(prompt);
  const slots = [...prompt.sections.filter(isSlot).map(({ slot }) => slot), ...(prompt.dotprompt ? ["history"] : [])];
  const paths = variablesOf(prompt).map((name) =>
    declared.has(name) || slots.includes(name) ? [name] : name.split("."),
  );
  const roots = [...new Set([...paths.flatMap(([root]) => root ?? []), ...declared.keys()])];
  const lines = roots.map((name) => {
    const below = paths.filter(([root]) => root === name).map((path) => path.slice(1));
    const schema = declared.get(name);
    const type = schema ? typeOf(schema, 0) : slots.includes(name) ? conversation : pathsType(below);
    const isOptional = below.length > 0 ? optional.includes(name) : !required.includes(name);
    return `${comment(Object(schema).description, "    ")}    ${literal(name)}${isOptional ? "?" : ""}: ${type};\n`;
  });
  return lines.length > 0 ? `{\n${lines.join("")}  }` : "Record<string, never>";
}

function pathsType(paths: readonly string[][]): string {
  const keys = [...new Set(paths.flatMap(([key]) => key ?? []))];
  const below = (key: string) => paths.filter(([first]) => first === key).map((path) => path.slice(1));
  return keys.length === 0
    ? printable
    : `{ ${keys.map((key) => `${literal(key)}: ${pathsType(below(key))}`).join("; ")} }`;
}

function typeOf(schema: unknown, depth: number): string {
  if (!isMapping(schema) || depth > limits.nestingDepth) return "unknown";
  const union = (types: string[]) => [...new Set(types)].join(" | ") || "never";
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(values))
    return union(values.map((value) => (value && typeof value === "object" ? "object" : literal(value))));
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(choices) && !schema.type) return union(choices.map((choice) => typeOf(choice, depth + 1)));
  const required = [schema.required].flat();
  return union(
    [schema.type].flat().map((type) => {
      if (type === "integer") return "number";
      if (type === "string" || type === "number" || type === "boolean" || type === "null") return type;
      if (type === "array") return `readonly (${typeOf(schema.items, depth + 1)})[]`;
      if (type !== "object") return "unknown";
      const fields = [...declaredIn(schema)].map(
        ([key, field]) => `${literal(key)}${required.includes(key) ? "" : "?"}: ${typeOf(field, depth + 1)}`,
      );
      return fields.length > 0 ? `{ ${fields.join("; ")} }` : "object";
    }),
  );
}
