import { basename, extname } from "node:path";
import {
  forModel,
  inputVariables,
  optionalVariables,
  type Prompt,
  type PromptFields,
  textOfInput,
  variablesOf,
} from "@x/core";
import {
  draftWarning,
  normalizeInput,
  type Row,
  readTable,
  rowsOf,
  type Scorer,
  type Table,
  tableOf,
} from "@x/evaluator";
import { readPromptFile, type Version } from "@x/versioning";
import type { Context, ModelSource } from "./context.js";
import { withHeldExamples } from "./feedback/held-examples.js";
import type { Involvement } from "./feedback/involvement.js";

/** A stored `name`, `name@label` or `name@id`; a file; or the prompt itself. A string never reads a file. */
export type PromptSource = string | { readonly file: string } | PromptFields;

/** The path of a data file, or its records. */
export type DataSource = string | readonly Record<string, unknown>[];

export interface LoadedPrompt {
  /** Ready to render: users' examples stand in the place of their references. */
  readonly prompt: Prompt;
  /** With the references and every variant. Only this form may be stored. */
  readonly stored: Prompt;
  /** The stored name, or the file's name without its extension. */
  readonly name?: string;
  readonly version?: Version;
}

/** @param modelId Asked only where the prompt has variants, of which `prompt` is then that model's. */
export async function loadPrompt(
  context: Context,
  source: PromptSource,
  modelId?: () => Promise<string>,
): Promise<LoadedPrompt> {
  const { prompt: stored, ...found } = await findPrompt(context, source);
  const chosen = stored.variants && modelId ? forModel(stored, await modelId()) : stored;
  return { ...found, stored, prompt: await withHeldExamples(context, chosen) };
}

/** The prompt as `model` gets it. */
export function loadPromptFor(context: Context, source: PromptSource, model?: ModelSource): Promise<LoadedPrompt> {
  return loadPrompt(context, source, async () => (await context.model(model)).id);
}

async function findPrompt({ registry }: Context, source: PromptSource): Promise<Omit<LoadedPrompt, "stored">> {
  if (typeof source === "string") {
    const version = await registry.get(source);
    return { prompt: version.prompt, name: version.name, version };
  }
  if (!("file" in source)) return { prompt: await registry.resolveIncludes(source) };
  return {
    prompt: await registry.resolveIncludes(await readPromptFile(source.file)),
    name: basename(source.file, extname(source.file)),
  };
}

export interface Binding {
  readonly prompts: readonly Prompt[];
  readonly scorerFor: (table: Table) => Promise<Scorer>;
  /** The columns that a task takes, in place of the prompts' variables. */
  readonly inputs?: readonly string[];
  readonly expected?: string;
  readonly group?: string;
  readonly warn: (warning: string) => void;
  readonly feedback: Involvement;
  /** The rows may end up in a version. */
  readonly storing?: boolean;
}

export async function loadRows(
  source: DataSource,
  { prompts, inputs, scorerFor, expected, group, warn, feedback, storing }: Binding,
): Promise<Row[]> {
  const variables = [...new Set(inputs ?? prompts.flatMap(variablesOf))];
  const columns = [...variables, expected ?? "expected", ...(group ? [group] : [])];
  await feedback.admitPrompts(prompts);
  const table = await feedback.admitTable(await loadTable(source, columns, warn), storing);
  const drafted = draftWarning(table);
  if (drafted) warn(drafted);
  const { needsExpected, answerColumns } = await scorerFor(table);
  const needed =
    inputs ?? prompts.flatMap((each) => variablesOf(each).filter((name) => !optionalVariables(each).includes(name)));
  const optional = variables.filter((name) => !needed.includes(name));
  const rows = rowsOf(table, { variables, optional, expected, group, answersOptional: !needsExpected, answerColumns });
  const absent = optional.filter((name) => !rows.some((row) => Object.hasOwn(row.input, name)));
  if (absent.length > 0) warn(`No row has a value for "${absent.join('", "')}", so the prompt does without.`);
  return rows;
}

/** @param columns The names that will be looked for. */
export async function loadTable(source: DataSource, columns: readonly string[], warn: Binding["warn"]): Promise<Table> {
  const table = typeof source === "string" ? await readTable(source, { columns }) : tableOf(source);
  for (const warning of table.warnings) warn(warning);
  return table;
}

/** Tells the rows whose answer one of `prompts` holds as an example. */
export function isExampleOf(prompts: readonly Prompt[], inputs?: readonly string[]): (row: Row) => boolean {
  const checks = prompts.map((prompt) => {
    const names = inputVariables(prompt).filter((name) => inputs?.includes(name) ?? true);
    const keyOf = (input: Row["input"]) => normalizeInput(textOfInput(input, names));
    const shown = new Set(prompt.examples?.pool.map((example) => keyOf(example.input)));
    return (row: Row) => shown.size > 0 && shown.has(keyOf(row.input));
  });
  return (row) => checks.some((check) => check(row));
}
