import { isWhetstoneError, limits, WhetstoneError } from "@x/core";
import type { Choice, LangfuseMessage, LangfuseTemplate } from "../types.js";
import { isPlaceholder, messagesOf } from "./convert.js";

export interface Include extends Choice {
  readonly name: string;
}

/** The template of another prompt, and whether its own tags are includes: in a proven version they are text. */
export type Lookup = (include: Include) => Promise<{ template: LangfuseTemplate; expands: boolean }>;

const tag = /(@@@langfusePrompt:name=[^@|\n]+\|(?:version=\d{1,9}|label=[^@|\n]+)@@@)/;
const [mostLevels, mostPrompts] = [5, 100];

function parse(text: string): Include {
  const [, name = "", key, value] = /:name=([^|]+)\|(\w+)=([^@]+)/.exec(text) ?? [];
  return { name: name.normalize("NFC"), ...(key === "version" ? { version: Number(value) } : { label: value }) };
}

export function includesIn(template: LangfuseTemplate): Include[] {
  const pieces = messagesOf(template).map((message) => (isPlaceholder(message) ? [] : message.content.split(tag)));
  return pieces.flatMap((each) => each.filter((_, at) => at % 2 === 1).map(parse));
}

/** Puts the text that each tag stands for now in its place. */
export async function expand(name: string, template: LangfuseTemplate, lookup: Lookup): Promise<LangfuseTemplate> {
  const known = new Map<string, string>();
  let length = 0;

  async function textOf(include: Include, path: readonly string[]): Promise<string> {
    const chain = [...path, include.name];
    const refuse = (problem: string) => new WhetstoneError("INVALID_PROMPT", `${chain.join(" → ")}: ${problem}`);
    if (path.includes(include.name)) throw refuse("A prompt cannot include itself.");
    if (chain.length > mostLevels) throw refuse(`Includes may have at most ${mostLevels} levels.`);
    const found = await lookup(include).catch((error) => {
      // Not a 404, on which an SDK would drop its copy of the prompt that it asked for.
      throw isWhetstoneError(error, "NOT_FOUND") ? refuse(error.problem) : error;
    });
    if (typeof found.template !== "string") throw refuse("Only a text prompt can be included.");
    return found.expands ? fill(found.template, chain) : found.template;
  }

  async function fill(text: string, path: readonly string[]): Promise<string> {
    const pieces = text.split(tag);
    for (let at = 1; at < pieces.length; at += 2) {
      const key = `${path.length} ${pieces[at]}`;
      const included = known.get(key) ?? (await textOf(parse(pieces[at] as string), path));
      known.set(key, included);
      pieces[at] = included;
      length += included.length;
      if (known.size > mostPrompts || length > limits.requestBytes) {
        const most = `${mostPrompts} prompts and ${limits.requestBytes} characters`;
        throw new WhetstoneError("LIMIT_EXCEEDED", `"${name}" may include at most ${most}.`);
      }
    }
    return pieces.join("");
  }

  const root = [name.normalize("NFC")];
  if (typeof template === "string") return fill(template, root);
  const messages: LangfuseMessage[] = [];
  for (const message of template) {
    messages.push(isPlaceholder(message) ? message : { ...message, content: await fill(message.content, root) });
  }
  return messages;
}
