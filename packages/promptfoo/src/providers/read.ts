import { asText } from "@x/core";
import { isObject, unsupported } from "@x/evaluator";
import { codeRunner, isCodeFile } from "../code/functions.js";
import { type Context, type Provider, requireTrust } from "../context.js";
import { dataTemplate } from "../template.js";
import { hostedModel, hostedPrefixes, modelProvider } from "./hosted.js";
import { httpProvider } from "./http.js";
import { commandProvider, fileProvider } from "./script.js";

/** A provider as the configuration names it. */
export interface Listed {
  readonly id: string;
  readonly label?: string;
  readonly config?: Record<string, unknown>;
  readonly transform?: string;
  /** The labels of the only prompts that it gets. */
  readonly prompts?: readonly string[];
}

export async function listProviders(given: unknown, context: Context): Promise<Listed[]> {
  const listed: Listed[] = [];
  for (const entry of [given ?? []].flat()) {
    const [[key, options] = []] = isObject(entry) && !("id" in entry) ? Object.entries(entry) : [];
    // In the form `{ ID: options }`, an id among the options is a label.
    const provider =
      typeof entry === "string"
        ? { id: entry }
        : key
          ? { label: Object(options).id, ...Object(options), id: key }
          : Object(entry);
    if (/^file:\/\/.*\.(ya?ml|json)$/.test(provider.id))
      listed.push(...(await listProviders(await context.files.contents(provider.id), context)));
    else listed.push({ ...provider, id: String(provider.id) });
  }
  return listed;
}

/** A config with its `{{env.NAME}}` and its `file://` paths of data filled in. */
export async function settled(config: unknown, context: Context): Promise<Record<string, unknown>> {
  const entries = Object.entries(Object(config)).map(async ([key, value]) => {
    if (typeof value === "string" && /^file:\/\/.*\.(ya?ml|json)$/.test(value))
      return [key, await context.files.contents(value)];
    return [key, /\{\{\s*env\b/.test(asText(value ?? "")) ? (await dataTemplate(value, context)).render({}) : value];
  });
  return Object.fromEntries(await Promise.all(entries));
}

export async function providerOf(listed: Listed, context: Context): Promise<Provider> {
  const provider = await untransformed(listed, context);
  const { transform: source } = listed;
  if (source === undefined) return provider;
  const run = codeRunner(requireTrust(context, "run the code of a provider's transform").load);
  const transform = await run({ language: "javascript", source, folder: context.folder, usualName: "get_transform" });
  return {
    ...provider,
    async answer(prompt, model, signal) {
      const { output, value = output } = await provider.answer(prompt, model, signal);
      const result = await transform(value, { vars: prompt.vars }, signal);
      return { output: asText(result), value: result };
    },
  };
}

async function untransformed(
  { id: written, label = written, config = {} }: Listed,
  context: Context,
): Promise<Provider> {
  const id = String((await settled({ id: written }, context)).id);
  if (id === "echo") return { label, answer: async ({ text }) => ({ output: text }) };
  if (/^https?(:|$)/.test(id)) return httpProvider(label, id, config, context);
  const filled = await settled(config, context);
  if (id.startsWith("exec:")) return commandProvider(label, id.slice("exec:".length), { id, config: filled }, context);
  if (isCodeFile(id)) return fileProvider(label, id.replace(/^python:/, ""), { id, config: filled }, context);
  const model = await hostedModel(id, filled, context);
  if (model) return modelProvider(label, model, filled, context.warn);
  throw unsupported(
    `provider ${JSON.stringify(id)}`,
    undefined,
    `Name a model with --model instead. These are read: ${hostedPrefixes.join(", ")}, echo, http, exec, and JavaScript and Python files.`,
  );
}
