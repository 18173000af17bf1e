import { asText, compileTemplate, lookUp, WhetstoneError } from "@x/core";
import { assemble, type Built } from "./assemble.js";
import { checkOptions } from "./check-options.js";
import type { ChunkInput } from "./chunk.js";
import type { ContextOptions, PromptOptions, TemplateOptions } from "./options.js";

export interface BuiltPrompt<T = ChunkInput> extends Built<T> {
  /** The same prompt for a chat model. Their contents, counted one by one, fit the budget too. */
  readonly messages: { role: "system" | "user"; content: string }[];
}

/** The context section alone: header, cited passages, footer. */
export function buildContext<T extends ChunkInput>(options: ContextOptions<T>): Built<T> {
  checkOptions("buildContext", options);
  const { context: _, ...built } = assemble(options, () => ({ wrap: (context) => context }));
  return built;
}

/** The system instruction, the context section and the query, in that order. */
export function buildPrompt<T extends ChunkInput>(options: PromptOptions<T>): BuiltPrompt<T> {
  checkOptions("buildPrompt", options);
  const { system = "", queryLabel = "Question:" } = options;
  let question = "";
  const messagesOf = (context: string): BuiltPrompt["messages"] => [
    ...(system === "" ? [] : [{ role: "system" as const, content: system }]),
    { role: "user", content: context === "" ? question : `${context}\n\n${question}` },
  ];
  const { context, ...built } = assemble(options, (quote) => {
    question = (queryLabel === "" ? "" : `${queryLabel} `) + quote(options.query);
    return {
      wrap: (section) =>
        messagesOf(section)
          .map(({ content }) => content)
          .join("\n\n"),
      alsoCount: (section, count) => messagesOf(section).reduce((sum, { content }) => sum + count(content), 0),
    };
  });
  return { ...built, messages: messagesOf(context) };
}

/** Fills `{context}`, `{query}` and other variables of a template, in one pass. `{{context}}` works too. */
export function buildFromTemplate<T extends ChunkInput>(options: TemplateOptions<T>): Built<T> {
  checkOptions("buildFromTemplate", options);
  const { template, placeholder, query, variables = {} } = options;
  const texts = placeholder === undefined ? [template] : template.split(placeholder);
  const double = texts.some((text) => compileTemplate(text, "double").variables.length > 0);
  const parts = texts.map((text) => compileTemplate(text, double ? "double" : "single"));
  const names = new Set(parts.flatMap((part) => part.variables));
  if (placeholder === undefined ? !names.has("context") : parts.length === 1) {
    throw noPlace(placeholder ?? (double ? "{{context}}" : "{context}"), "chunks");
  }
  if (query !== undefined && !names.has("query")) throw noPlace(double ? "{{query}}" : "{query}", "query");

  const { context: _, ...built } = assemble(options, (quote) => {
    const given = query === undefined ? variables : { ...variables, query };
    const values = Object.fromEntries(
      [...names, ...Object.keys(given)].flatMap((name) => {
        const value = lookUp(given, name);
        return value === undefined ? [] : [[name, names.has(name) ? quote(asText(value, name)) : ""]];
      }),
    );
    const wrap = (context: string) =>
      parts.map((part) => part.render(placeholder === undefined ? { ...values, context } : values)).join(context);
    return { wrap, uses: wrap("x").length - wrap("").length };
  });
  return built;
}

function noPlace(placeholder: string, what: string): WhetstoneError {
  return new WhetstoneError("INVALID_PROMPT", `The template has no ${placeholder}, so the ${what} would be lost.`, {
    hint: `Write ${placeholder} where the ${what} should stand.`,
  });
}
