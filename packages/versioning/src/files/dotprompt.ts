import { compileTemplate, type TextSection, WhetstoneError } from "@x/core";
import { isMapping, metadataKeys, splitFrontMatter, type TextFile } from "./front-matter.js";
import type { Parsed } from "./parse-data.js";

const settingNames = new Map([
  ["temperature", "temperature"],
  ["topP", "topP"],
  ["maxOutputTokens", "maxTokens"],
  ["stopSequences", "stop"],
  ["seed", "seed"],
]);
const roles = new Map<string, TextSection["role"]>([
  ["system", "system"],
  ["user", "user"],
  ["model", "assistant"],
  ["assistant", "assistant"],
]);
/** These look like variables, but Handlebars or dotprompt gives them a meaning. */
const keywords =
  /^(this(\..*)?|else|true|false|null|undefined|if|unless|each|with|lookup|log|role|history|json|media|section|ifEquals|unlessEquals)$/;
const signs: readonly [RegExp, string][] = [
  [/^\\/, "escaped braces"],
  [/^<</, "raw markers"],
  [/^\{\{~|~\}\}$/, "whitespace control"],
  [/^\{\{!/, "comments"],
  [/^\{\{#?>/, "partials"],
  [/^\{\{[{&]/, "unescaped output"],
  [/^\{\{\s*@/, "context variables"],
];

/** Reads the part of dotprompt that is plain data: `config`, variables and roles. */
export async function parseDotprompt(text: string, file: string): Promise<Parsed> {
  const parts = await splitFrontMatter(text, file, /^(#|\s*$)/);
  const settings = await settingsOf(parts, file);
  // Dotprompt trims the template of a file with front matter, and keeps all other white space.
  const messages = messagesOf(parts.fields ? parts.body.trim() : parts.body, file, parts.bodyLine);
  const configKey = (setting?: string) => [...settingNames].find(([, name]) => name === setting)?.[0] ?? "";
  return {
    data: { syntax: "double", messages, settings },
    lineOf: async ([field, key]) => (field === "settings" ? parts.lineOf(["config", configKey(key)]) : undefined),
  };
}

async function settingsOf({ fields = {}, lineOf }: TextFile, file: string): Promise<Record<string, unknown>> {
  const refusal = async (problem: string, ...path: string[]) =>
    new WhetstoneError("INVALID_PROMPT", problem, {
      place: { file, line: await lineOf(path) },
      hint: `The front matter may have metadata and a "config" with ${[...settingNames.keys()].join(", ")}.`,
    });
  const unsupported = (...path: string[]) =>
    refusal(`The dotprompt key "${path.join(".")}" is not supported.`, ...path);

  const unknown = Object.keys(fields).find((key) => key !== "config" && !metadataKeys.has(key));
  if (unknown !== undefined) throw await unsupported(unknown);
  const config = fields.config ?? {};
  if (!isMapping(config)) throw await refusal('"config" has no keys.', "config");
  const settings: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(config)) {
    const name = settingNames.get(key);
    if (!name) throw await unsupported("config", key);
    settings[name] = value;
  }
  return settings;
}

function messagesOf(body: string, file: string, firstLine: number): TextSection[] {
  const messages: TextSection[] = [];
  let role: TextSection["role"] = "user";
  let start = 0;
  function endMessage(end: number) {
    const content = body.slice(start, end);
    if (content.trim() !== "") messages.push({ role, content });
  }
  for (const { 0: tag, index } of body.matchAll(/\\?\{\{.*?(?:\}\}|$)|<<<dotprompt:/gs)) {
    if (isVariable(tag)) continue;
    const roleName = /^\{\{\s*role\s+(["'])(\w*)\1\s*\}\}$/.exec(tag)?.[2];
    const next = roles.get(roleName ?? "");
    if (!next) {
      const feature = roleName === undefined ? featureOf(tag) : `the role "${roleName}"`;
      const shown = tag.slice(0, 60).split("\n")[0];
      throw new WhetstoneError("INVALID_PROMPT", `Whetstone does not read ${feature} in a .prompt file: ${shown}.`, {
        place: { file, line: firstLine + body.slice(0, index).split("\n").length - 1 },
        hint: 'It reads plain {{variables}} and {{role "system"}}, "user" or "model".',
      });
    }
    endMessage(index);
    role = next;
    start = index + tag.length;
  }
  endMessage(body.length);
  return messages;
}

function isVariable(tag: string): boolean {
  const [name] = compileTemplate(tag, "double").variables;
  return name !== undefined && tag.slice(2, -2).trim() === name && !keywords.test(name);
}

function featureOf(tag: string): string {
  const signed = signs.find(([pattern]) => pattern.test(tag))?.[1];
  if (signed) return signed;
  if (!tag.endsWith("}}")) return "unclosed braces";
  const [, block, word] = /^\{\{\s*(?:([#/^]\*?)\s*)?([\w-]{1,40})(?=[\s}])/.exec(tag) ?? [];
  return word ? `the ${block ? "block" : "helper"} "${word}"` : "this expression";
}
