import { asText, type Variables } from "@x/core";
import { isObject, unsupported } from "@x/evaluator";
import { compileJinja } from "@x/versioning";
import { type Context, requireTrust } from "./context.js";

export interface Template<T> {
  /** The names that it prints whatever the conditions. */
  readonly needs: readonly string[];
  render(vars: Variables): T;
}

/** A text in Nunjucks, which for all that prompts use of it is Jinja. */
export async function textTemplate(source: string, context: Context): Promise<Template<string>> {
  if (!/\{[{%#]/.test(source)) return { needs: [], render: () => source };
  // The library drops one line end at the end of a template, and Nunjucks does not.
  const template = await compileJinja(source.endsWith("\n") ? `${source}\n` : source, ["load"], true);
  if (template.variables.has("_conversation"))
    throw unsupported('variable "_conversation"', undefined, "Give each test its earlier turns in a variable.");
  const env = template.variables.has("env") &&
    requireTrust(context, "read environment variables") && { env: { ...context.env } };
  return {
    needs: [...template.certain].filter((name) => name !== "env"),
    render: (vars) =>
      template.render({
        ...vars,
        ...env,
        load: (text: unknown) => JSON.parse(asText(text)),
      }),
  };
}

/** Data with a template in each of its texts. They are filled one by one, so that no value can change its structure. */
export async function dataTemplate(data: unknown, context: Context): Promise<Template<unknown>> {
  if (typeof data === "string") return textTemplate(data, context);
  if (!Array.isArray(data) && !isObject(data)) return { needs: [], render: () => data };
  const parts = await Promise.all(
    Object.entries(data).map(async ([key, value]) => [key, await dataTemplate(value, context)] as const),
  );
  return {
    needs: parts.flatMap(([, part]) => part.needs),
    render: (vars) =>
      Array.isArray(data)
        ? parts.map(([, part]) => part.render(vars))
        : Object.fromEntries(parts.map(([key, part]) => [key, part.render(vars)])),
  };
}

/** A text that is JSON once it is filled. Each value is escaped as a part of a JSON string, unless a filter writes its JSON. */
export async function jsonTemplate(source: string, context: Context): Promise<Template<string>> {
  const template = await textTemplate(source, context);
  const dumped = new Set(Array.from(source.matchAll(/\{\{-?\s*(\w+)[^{}]*\|\s*(?:dump|tojson)/g), ([, name]) => name));
  const escaped = ([name, value]: [string, unknown]) => [
    name,
    typeof value === "string" && !dumped.has(name) ? JSON.stringify(value).slice(1, -1) : value,
  ];
  return { ...template, render: (vars) => template.render(Object.fromEntries(Object.entries(vars).map(escaped))) };
}
