import { basename, relative } from "node:path";
import { asText, readConversation, type Variables, WhetstoneError } from "@x/core";
import { isObject, readTable, readText } from "@x/evaluator";
import { jsonOf, parseJson, parseYaml } from "@x/formats";
import { functionIn, isCodeFile } from "./code/functions.js";
import { type Context, type Rendered, requireTrust } from "./context.js";
import { dataTemplate, jsonTemplate, type Template, textTemplate } from "./template.js";

export interface SuitePrompt {
  readonly label: string;
  /** Its text as it is written, or the path of the function that makes it. */
  readonly source: string;
  /** Settings for the provider. */
  readonly config?: Record<string, unknown>;
  readonly needs: readonly string[];
  render(vars: Variables, signal?: AbortSignal): Promise<Omit<Rendered, "vars">>;
}

const isPath = (text: string) =>
  !text.includes("\n") &&
  (text.startsWith("file://") ||
    (!/\{\{|\s/.test(text) && /\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:\w+)?$/i.test(text)));

export async function readPrompts(listed: unknown, context: Context): Promise<SuitePrompt[]> {
  // An object of texts maps each path to its label.
  const entries =
    isObject(listed) && !("raw" in listed || "id" in listed)
      ? Object.entries(listed).map(([id, label]) => ({ id, label }))
      : [listed].flat();
  const prompts: SuitePrompt[] = [];
  for (const entry of entries) {
    const {
      id,
      raw = id,
      label,
      config,
    } = typeof entry === "string" ? { raw: entry, id: undefined, label: undefined, config: undefined } : Object(entry);
    const source = Array.isArray(entry) ? JSON.stringify(entry) : raw;
    if (typeof source !== "string")
      throw new WhetstoneError("INVALID_DATA", 'A prompt must be a text, a path, or an object with "raw" or "id".');
    const found = isPath(source)
      ? await inFiles(source, context)
      : [await written(source, source.trim().replace(/\s+/g, " ").slice(0, 60), context)];
    for (const [at, prompt] of found.entries()) {
      prompts.push({
        ...prompt,
        config,
        ...(label && { label: found.length > 1 ? `${label} ${at + 1}` : String(label) }),
      });
    }
  }
  return prompts;
}

async function inFiles(reference: string, context: Context): Promise<SuitePrompt[]> {
  if (isCodeFile(reference)) {
    const call = await functionIn(reference, context.folder, "main", requireTrust(context, `run ${reference}`).load);
    const render = async (vars: Variables, signal?: AbortSignal) => sent(await call([{ vars, provider: {} }], signal));
    return [{ label: basename(reference), source: reference, needs: [], render }];
  }
  const prompts: SuitePrompt[] = [];
  for (const path of await context.files.paths(reference)) {
    const texts = await textsIn(path);
    const name = relative(context.folder, path);
    for (const [at, { text, label = texts.length > 1 ? `${name} ${at + 1}` : name }] of texts.entries())
      prompts.push(await written(text, label, context));
  }
  return prompts;
}

async function textsIn(path: string): Promise<{ text: string; label?: string }[]> {
  if (/\.csv$/i.test(path)) {
    const { records, columns } = await readTable(path, { columns: ["prompt"] });
    const column = columns.includes("prompt") ? "prompt" : (columns[0] ?? "");
    // A file of one column may have no header.
    const head = columns.includes("prompt") ? [] : [{ text: column }];
    return [
      ...head,
      ...records.map(({ values }) => ({
        text: asText(values[column]),
        label: asText(values.label ?? "") || undefined,
      })),
    ];
  }
  const text = (await readText({ file: path })).replace(/\r\n/g, "\n");
  if (/\.ya?ml$/i.test(path)) return [{ text: await parseYaml(text, path).then(asText) }];
  const parts = /\.txt$/i.test(path)
    ? text.split(/^[ \t]*---[ \t]*$/m).map((part) => part.trim())
    : /\.jsonl$/i.test(path)
      ? text.split("\n")
      : [text];
  return parts.filter((part) => part.trim() !== "").map((part) => ({ text: part }));
}

/** Whether a text is a list of messages is decided before it is filled, so that no variable can make it one. */
async function written(source: string, label: string, context: Context): Promise<SuitePrompt> {
  const start = source.trimStart();
  const data = start.startsWith("- role:") ? await parseYaml(source) : /^[[{]/.test(start) ? jsonOf(source) : undefined;
  let template: Template<unknown>;
  if (data !== undefined) template = await dataTemplate(data, context);
  else if (/^\[\s*\{|^\{\{[^{}]*\|\s*dump[^{}]*\}\}\s*$/.test(start)) {
    const { needs, render } = await jsonTemplate(source, context);
    template = { needs, render: (vars) => parseJson(render(vars), label) };
  } else template = await textTemplate(source, context);
  return { label, source, needs: template.needs, render: async (vars) => sent(template.render(vars)) };
}

function sent(prompt: unknown): Omit<Rendered, "vars"> {
  const text = asText(prompt);
  const isChat = Array.isArray(prompt) && prompt.every((each) => isObject(each) && "role" in each);
  return { text, messages: isChat ? readConversation(prompt, "prompt") : [{ role: "user", content: text }] };
}
