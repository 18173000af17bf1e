import { basename, extname } from "node:path";
import { definePrompt, inputVariables, type Prompt, type PromptFields, textOfInput, variablesOf } from "@x/core";
import { normalizeInput, type Row, readTable, rowsOf, type Scorer, tableOf } from "@x/evaluator";
import { readPromptFile, type Version } from "@x/versioning";
import type { Context } from "./context.js";

/** A stored `name`, `name@label` or `name@id`; a file; or the prompt itself. A string never reads a file. */
export type PromptSource = string | { readonly file: string } | PromptFields;

/** The path of a data file, or its records. */
export type DataSource = string | readonly Record<string, unknown>[];

export interface LoadedPrompt {
  readonly prompt: Prompt;
  /** The stored name, or the file's name without its extension. */
  readonly name?: string;
  readonly version?: Version;
}

export async function loadPrompt({ registry }: Context, source: PromptSource): Promise<LoadedPrompt> {
  if (typeof source === "string") {
    const version = await registry.get(source);
    return { prompt: version.prompt, name: version.name, version };
  }
  if (!("file" in source)) return { prompt: definePrompt(source) };
  return { prompt: await readPromptFile(source.file), name: basename(source.file, extname(source.file)) };
}

export interface Binding {
  readonly prompts: readonly Prompt[];
  readonly scorer: Scorer;
  readonly expected?: string;
  readonly group?: string;
  readonly warn: (warning: string) => void;
}

export async function loadRows(
  source: DataSource,
  { prompts, scorer, expected, group, warn }: Binding,
): Promise<Row[]> {
  const variables = [...new Set(prompts.flatMap(variablesOf))];
  const columns = [...variables, expected ?? "expected", ...(group ? [group] : [])];
  const table = typeof source === "string" ? await readTable(source, { columns }) : tableOf(source);
  for (const warning of table.warnings) warn(warning);
  return rowsOf(table, { variables, expected, group, answersOptional: !scorer.needsExpected });
}

/** Tells the rows whose answer one of `prompts` holds as an example. */
export function isExampleOf(prompts: readonly Prompt[]): (row: Row) => boolean {
  const checks = prompts.map((prompt) => {
    const keyOf = (input: Row["input"]) => normalizeInput(textOfInput(input, inputVariables(prompt)));
    const shown = new Set(prompt.examples?.pool.map((example) => keyOf(example.input)));
    return (row: Row) => shown.size > 0 && shown.has(keyOf(row.input));
  });
  return (row) => checks.some((check) => check(row));
}
