import { basename, dirname, join } from "node:path";
import { compileTemplate, isWhetstoneError, type TextSection } from "@x/core";
import type { Parsed } from "@x/formats";
import { splitFrontMatter } from "../front-matter.js";
import { readBytes, textOf } from "../read-text.js";
import { readFrontMatter, settingNames } from "./front-matter.js";
import { helperNames, inspect, roles } from "./inspect.js";
import { declaredIn, detailsOf } from "./source.js";

/** These look like variables, but Handlebars gives them a meaning. */
const keywords = /^(this(\..*)?|else|true|false|null|undefined)$/;
/** The lines that may stand above the front matter, such as a licence. */
export const preamble = /^(#|\s*$)/;

/** A file of plain variables and roles becomes an ordinary prompt. Any other keeps its source. */
export async function parseDotprompt(text: string, file: string): Promise<Parsed> {
  const parts = await splitFrontMatter(text, file, preamble);
  const { about, defaults, ...fields } = await readFrontMatter(parts, file);
  // Dotprompt trims the template of a file with front matter, and keeps all other white space.
  const source = parts.fields ? parts.body.trim() : parts.body;
  const configKey = (setting?: string) => [...settingNames].find(([, name]) => name === setting)?.[0] ?? "";
  const lineOf: Parsed["lineOf"] = async ([field = "", key]) =>
    parts.lineOf(field === "settings" ? ["config", configKey(key)] : [field]);

  const { required } = fields.inputSchema ?? {};
  const needsAll = [...declaredIn(fields.inputSchema).keys()].every(
    (name) => Array.isArray(required) && required.includes(name),
  );
  const messages = needsAll && Object.keys(defaults).length === 0 ? plainMessages(source) : undefined;
  if (messages) return { data: { ...about, ...fields, syntax: "double", messages }, lineOf };

  const found = await inspect(
    source,
    (name) => readPartial(file, name),
    (line, partial) =>
      partial ? { file: partialFile(file, partial), line } : { file, line: parts.bodyLine + line - 1 },
  );
  const sections = [{ role: "user", name: "dotprompt", frozen: true, content: source }];
  const dotprompt = detailsOf(found, defaults, fields.inputSchema);
  return { data: { ...about, ...fields, syntax: "dotprompt", sections, dotprompt }, lineOf };
}

function partialFile(file: string, name: string): string {
  return join(dirname(file), dirname(name), `_${basename(name)}.prompt`);
}

async function readPartial(file: string, name: string): Promise<string | undefined> {
  // A prompt from elsewhere must not draw in files from outside its own folder.
  if (name.split(/[/\\]/).includes("..")) return undefined;
  const path = partialFile(file, name);
  try {
    return textOf(await readBytes(path), path);
  } catch (error) {
    if (isWhetstoneError(error) && Object(error.cause).code === "ENOENT") return undefined;
    throw error;
  }
}

function plainMessages(source: string): TextSection[] | undefined {
  const messages: TextSection[] = [];
  let role: TextSection["role"] = "user";
  let start = 0;
  function endMessage(end: number) {
    const content = source.slice(start, end);
    if (content.trim() !== "") messages.push({ role, content });
  }
  for (const { 0: tag, index } of source.matchAll(/\\?\{\{.*?(?:\}\}|$)|<<<dotprompt:/gs)) {
    if (isVariable(tag)) continue;
    const name = /^\{\{\s*role\s+(["'])(\w*)\1\s*\}\}$/.exec(tag)?.[2] ?? "";
    if (!Object.hasOwn(roles, name)) return undefined;
    endMessage(index);
    role = roles[name as keyof typeof roles];
    start = index + tag.length;
  }
  endMessage(source.length);
  return messages;
}

function isVariable(tag: string): boolean {
  const [name] = compileTemplate(tag, "double").variables;
  return name !== undefined && tag.slice(2, -2).trim() === name && !keywords.test(name) && !helperNames.includes(name);
}
