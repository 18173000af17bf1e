import { extname } from "node:path";
import { definePrompt, isWhetstoneError, type Prompt, type PromptFields, WhetstoneError } from "@x/core";
import type { Parsed } from "@x/formats";
import { readJsonFile, readYamlFile } from "@x/formats";
import { parseDotprompt } from "./dotprompt/parse.js";
import { refreshed } from "./dotprompt/source.js";
import { readPrompty } from "./foreign/prompty.js";
import { fromForeign, isForeign } from "./foreign/saved.js";
import { isMapping, metadataKeys, splitFrontMatter } from "./front-matter.js";
import { jinjaFields } from "./jinja/engine.js";
import { readBytes, textOf } from "./read-text.js";

type Parser = (text: string, file: string) => Promise<Parsed>;

/** Editors add a last line end, which makes no other prompt. */
const trimmed = (text: string) => text.replace(/\n$/, "");
const parseYamlFile: Parser = (text, file) => readYamlFile(`${trimmed(text)}\n`, file, { holds: "prompt" });
const parsers = new Map<string, Parser>([
  [".txt", parseText],
  [".md", parseText],
  [".yaml", parseYamlFile],
  [".yml", parseYamlFile],
  [".json", (text, file) => readJsonFile(trimmed(text), file, { holds: "prompt" })],
  [".prompt", parseDotprompt],
  [".prompty", parsePrompty],
  ...[".j2", ".jinja", ".jinja2"].map((extension) => [extension, parseJinja] as const),
]);

/** Whether the path has the extension of a prompt file. The file need not exist. */
export function isPromptFile(path: string): boolean {
  return parsers.has(extname(path).toLowerCase());
}

export async function readPromptFile(file: string): Promise<Prompt> {
  parserOf(file);
  const parsed = await parseFile(await readBytes(file), file);
  if (!isCollection(parsed.data)) return promptOf(parsed, file);
  throw new WhetstoneError("INVALID_PROMPT", 'The file holds several prompts under "prompts", and one is needed.', {
    place: { file },
    hint: "Store them with whetstone push and name the one you mean, or read them with loadPrompts.",
  });
}

export function parserOf(file: string): Parser {
  const parse = parsers.get(extname(file).toLowerCase());
  if (parse) return parse;
  throw new WhetstoneError("INVALID_ARGUMENT", "This is not a prompt file.", {
    place: { file },
    hint: `Its name must end in one of ${[...parsers.keys()].join(", ")}.`,
  });
}

export async function parseFile(bytes: Uint8Array, file: string): Promise<Parsed> {
  const text = textOf(bytes, file);
  if (text.trim() === "") throw new WhetstoneError("INVALID_PROMPT", "The file is empty.", { place: { file } });
  const parsed = await parserOf(file)(text, file);
  const { data } = parsed;
  return isForeign(data) ? { ...parsed, data: await located(parsed, file, () => fromForeign(data)) } : parsed;
}

export function isCollection(data: unknown): data is Record<string, unknown> {
  return isMapping(data) && Object.hasOwn(data, "prompts");
}

export function promptOf(parsed: Parsed, file: string): Promise<Prompt> {
  return located(parsed, file, () => refreshed(definePrompt(fieldsOf(parsed.data))));
}

/** Gives an error of `read` the file, and the line of the field that it names. */
export async function located<T>({ lineOf }: Parsed, file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    const field = error.place?.field || undefined;
    const unknownKey = /^Unrecognized keys?: "(.*?)"/.exec(error.problem)?.[1];
    const line = await lineOf([...(field?.split(".") ?? []), ...(unknownKey === undefined ? [] : [unknownKey])]);
    const hint = unknownKey === undefined || field ? error.hint : 'Correct it, or move it under "metadata".';
    throw new WhetstoneError(error.code, error.problem, { place: { file, line, field }, hint });
  }
}

async function parseText(text: string, file: string): Promise<Parsed> {
  const { fields = {}, body, lineOf } = await splitFrontMatter(trimmed(text), file);
  const rival = ["template", "messages", "sections"].find((key) => key in fields);
  if (rival && body !== "") {
    throw new WhetstoneError("INVALID_PROMPT", `The prompt is given twice: as "${rival}" and as the file's text.`, {
      place: { file, line: await lineOf([rival]) },
      hint: "Remove one of them.",
    });
  }
  return { data: rival ? fields : { ...fields, template: body }, lineOf };
}

async function parseJinja(text: string, file: string): Promise<Parsed> {
  const parsed = await parseText(text, file);
  const { template, system, ...fields } = Object(parsed.data);
  if (template === undefined) return parsed;
  const messages = [
    ...(system === undefined ? [] : [{ role: "system", content: system } as const]),
    { role: "user", content: template } as const,
  ];
  return { ...parsed, data: { ...fields, ...(await located(parsed, file, () => jinjaFields(messages))) } };
}

async function parsePrompty(text: string, file: string): Promise<Parsed> {
  const { read, lineOf } = await readPrompty(text, file);
  return { lineOf, data: await located({ data: undefined, lineOf }, file, read) };
}

function fieldsOf(data: unknown): PromptFields {
  if (Array.isArray(data)) return { messages: data };
  if (isMapping(data)) return Object.fromEntries(Object.entries(data).filter(([key]) => !metadataKeys.has(key)));
  throw new WhetstoneError("INVALID_PROMPT", "This holds neither fields nor a list of messages.", {
    hint: 'Put the text under "template", or save it as a .txt file.',
  });
}
