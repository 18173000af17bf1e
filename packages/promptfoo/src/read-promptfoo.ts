import { dirname } from "node:path";
import { asText, hashOf, isWhetstoneError, type Model, type Variables, WhetstoneError } from "@x/core";
import {
  isObject,
  readConfiguration,
  type Table,
  type Task,
  type TaskInput,
  tableOfRecords,
  unsupported,
  variablesIn,
} from "@x/evaluator";
import type { Context, PromptfooOptions, Provider } from "./context.js";
import { readPrompts, type SuitePrompt } from "./prompts.js";
import { hostedModel, modelProvider } from "./providers/hosted.js";
import { listProviders, providerOf, settled } from "./providers/read.js";

/** One prompt on one provider. */
export interface Pairing {
  readonly prompt: string;
  /** The prompt as it is written. */
  readonly source: string;
  readonly provider: string;
  /** Absent where the provider is the user's own application. */
  readonly model?: Model;
  /** Answers a row of `tests`. */
  readonly task: Task;
}

export interface Promptfoo {
  readonly tests: Table;
  readonly pairings: readonly Pairing[];
  /** The model that the configuration names for grading. */
  judge(): Promise<Model | undefined>;
  readonly repeat?: number;
}

/** The one input of every task, which holds a test's variables. Tests need not have the same ones, or any. */
const input = "__vars";

const alsoRead = ["prompts", "providers", "targets", "evaluateOptions"];

/** Reads a configuration with all that it names. Nothing is called, and none of its code runs. */
export async function readPromptfoo(file: string, options: PromptfooOptions = {}): Promise<Promptfoo> {
  const { config, files, tests } = await readConfiguration(file, alsoRead);
  const warnings = new Set(tests.warnings);
  const warn = (warning: string) => void warnings.add(`${file}: ${warning}`);
  const context: Context = { ...options, files, folder: dirname(file), env: options.env ?? process.env, warn };

  async function at<T>(field: string, read: () => Promise<T>): Promise<T> {
    return read().catch((error) => {
      if (!isWhetstoneError(error) || error.place?.file) throw error;
      throw new WhetstoneError(error.code, error.problem, { place: { file, field }, hint: error.hint, cause: error });
    });
  }
  const prompts = await at("prompts", () => readPrompts(config.prompts ?? "{{prompt}}", context));
  const overrides = distinct(tests, "__provider");
  if (overrides.length > 1 && !options.models)
    throw unsupported("provider of a test", { file }, "All tests must name the same one, or none.");
  const providers = overrides[0] ?? config.providers ?? config.targets;
  const pairings = await at("providers", () => pairingsOf(prompts, providers, distinct(tests, "__settings"), context));
  const records = tests.records.map(({ values: { __prefix, __suffix, __settings, __provider, ...values }, place }) => {
    const own = Object.entries({ __prefix, __suffix, __settings }).filter(([, value]) => value);
    const vars = { ...expanded(variablesIn(values)), ...Object.fromEntries(own) };
    return { place, values: { ...values, ...variablesIn(vars), [input]: vars } };
  });
  for (const name of new Set(config.prompts === undefined ? [] : prompts.flatMap(({ needs }) => needs))) {
    const lacking = records.filter(({ values }) => !Object.hasOwn(values, name)).length;
    if (lacking > 0)
      warn(
        `${lacking} of the ${records.length} tests have no variable "${name}", so a prompt shows nothing in its place.`,
      );
  }

  async function judge(): Promise<Model | undefined> {
    const named = Object(Object(config.defaultTest).options).provider;
    const [grader] = await listProviders(
      Object(named).text ?? (isObject(named) && "embedding" in named ? [] : named),
      context,
    );
    return grader && hostedModel(grader.id, await settled(grader.config, context), context);
  }
  const { repeat } = Object(config.evaluateOptions);
  return {
    tests: tableOfRecords(records, file, [...warnings]),
    pairings,
    judge: () => at("defaultTest.options.provider", judge),
    repeat,
  };
}

function distinct({ records }: Table, column: string): unknown[] {
  return [...new Map(records.map(({ values }) => [JSON.stringify(values[column]), values[column]])).values()];
}

/** @param variants The settings that tests give the provider. Each is tried here, so that a bad one costs no call. */
async function pairingsOf(
  prompts: readonly SuitePrompt[],
  given: unknown,
  variants: readonly unknown[],
  context: Context,
): Promise<Pairing[]> {
  const listed = context.models ? [] : await listProviders(given, context);
  if (listed.length === 0 && !context.models) {
    throw new WhetstoneError("INVALID_DATA", "The configuration has no providers.", {
      hint: "Add some, or name a model with --model.",
    });
  }
  const pairings: Pairing[] = [];
  async function pair(prompt: SuitePrompt, settings: object, make: (own: object) => Provider | Promise<Provider>) {
    const providers = new Map<string, Provider>();
    for (const own of variants) providers.set(JSON.stringify(own), await make(Object(own)));
    pairings.push(paired(prompt, providers, settings));
  }
  for (const prompt of prompts) {
    const config = await settled(prompt.config, context);
    for (const model of context.models ?? [])
      await pair(prompt, config, (own) => modelProvider(model.id, model, { ...config, ...own }, context.warn));
    for (const each of listed.filter(
      (one) => one.prompts?.some((label) => label === prompt.label || label === prompt.source) ?? true,
    )) {
      const whole = { ...each, config: { ...each.config, ...prompt.config } };
      await pair(prompt, whole, (own) => providerOf({ ...whole, config: { ...whole.config, ...own } }, context));
    }
  }
  if (pairings.length > 0) return pairings;
  throw new WhetstoneError("INVALID_DATA", "No provider is left with a prompt to run.");
}

/** @param providers One provider, as each of the tests' settings makes it. */
function paired(prompt: SuitePrompt, providers: ReadonlyMap<string, Provider>, settings: object): Pairing {
  const [provider] = providers.values() as Iterable<Provider> as [Provider];
  async function task({ input: { [input]: given }, model, signal }: TaskInput) {
    const { __prefix = "", __suffix = "", __settings, ...vars } = Object(given);
    const rendered = await prompt.render(vars, signal);
    const isPlain = rendered.messages[0]?.content === rendered.text;
    const text = isPlain ? `${__prefix}${rendered.text}${__suffix}` : rendered.text;
    if (!isPlain && (__prefix || __suffix))
      throw new WhetstoneError("INVALID_DATA", "A list of messages can have no prefix or suffix.");
    return (providers.get(JSON.stringify(__settings)) ?? provider).answer(
      { text, messages: isPlain ? [{ role: "user", content: text }] : rendered.messages, vars },
      model,
      signal,
    );
  }
  const traits = { id: hashOf([prompt.source, settings]), inputs: [input], calls: provider.model ? 1 : 0 };
  return {
    prompt: prompt.label,
    source: prompt.source,
    provider: provider.label,
    model: provider.model,
    task: Object.assign(task, traits),
  };
}

/** As in promptfoo, a variable loses one line end at its end, and may name another. Any other braces in it stay text. */
function expanded(vars: Variables): Variables {
  const entries = Object.entries(vars).map(([name, value]) => {
    if (typeof value !== "string") return [name, value];
    const text = value.replace(/\n$/, "");
    const isAlias = (other: string) => other !== name && Object.hasOwn(vars, other);
    return [
      name,
      text.replace(/\{\{ *(\w+) *\}\}/g, (tag, other) =>
        isAlias(other) ? asText(vars[other]).replace(/\n$/, "") : tag,
      ),
    ];
  });
  return Object.fromEntries(entries);
}
