import { extname } from "node:path";
import { dotpromptSource, isSlot, type Prompt } from "@x/core";
import { isExtra, settingNames } from "../files/dotprompt/front-matter.js";
import { preamble } from "../files/dotprompt/parse.js";
import type { PromptEntry } from "../files/entries.js";
import { isForeign } from "../files/foreign/saved.js";
import { isMapping, splitFrontMatter } from "../files/front-matter.js";
import { parserOf } from "../files/read-prompt-file.js";
import { equal, same } from "../json.js";
import type { Fields } from "./fields.js";

type Change = (old: Fields) => Fields;

/**
 * A file's text with one entry changed, and as much else as it was as its format allows. Not every format can hold
 * every prompt, so the caller reads the result back.
 */
export async function editText(
  text: string,
  { file, key }: PromptEntry,
  prompt: Prompt,
  change: Change,
  keepsAllComments = false,
): Promise<string> {
  const path = key === undefined ? [] : ["prompts", key];
  const extension = extname(file).toLowerCase();
  // Another tool's file cannot hold every prompt. An empty text does not read back, so the caller writes a new file.
  const saved = /^\.(ya?ml|json)$/.test(extension) && (await parserOf(file)(text, file)).data;
  if (isForeign(saved) || /^\.(prompty|j2|jinja2?)$/.test(extension)) return "";
  if (extension === ".yaml" || extension === ".yml") return editYaml(text, path, change, keepsAllComments);
  if (extension === ".json") {
    const data = JSON.parse(text);
    const prompts = key !== undefined && Object.assign(data.prompts, { [key]: change(fieldsIn(data.prompts[key])) });
    return `${JSON.stringify(prompts ? data : change(fieldsIn(data)), null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  }
  const isDotprompt = extension === ".prompt";
  const { fields, bodyLine } = await splitFrontMatter(text, file, isDotprompt ? preamble : undefined);
  const head = fields ? text.split("\n").slice(0, bodyLine - 1) : ["---", "---"];
  const start = head.findIndex((line) => line.startsWith("---")) + 1;
  const end = head.findLastIndex((line) => line.startsWith("---"));
  const { template = "", ...changed } = change(fields ?? {});
  const front = isDotprompt ? dotpromptFields(fields ?? {}, changed, prompt) : changed;
  const hasKeys = Object.keys(front).length > 0;
  const yaml = hasKeys
    ? [(await editYaml(`${head.slice(start, end).join("\n")}\n`, [], () => front, keepsAllComments)).replace(/\n$/, "")]
    : [];
  const body = isDotprompt ? dotpromptBody(prompt) : template;
  if (!fields && !hasKeys) return isDotprompt ? `${body}` : `${body}\n`;
  return `${[...head.slice(0, start), ...yaml, ...head.slice(end), body].join("\n")}\n`;
}

const fieldsIn = (value: unknown): Fields => (isMapping(value) ? value : {});

function dotpromptFields(old: Fields, changed: Fields, { settings = {} }: Prompt): Fields {
  const { syntax, system, messages, sections, settings: _, inputSchema, outputSchema, dotprompt, ...about } = changed;
  const config = [...settingNames].flatMap(([key, name]) => (name in settings ? [[key, Object(settings)[name]]] : []));
  const kept = Object.entries(old).filter(([key]) => key === "input" || key === "output");
  // Other tools look for `variant` and their extensions at the top, where the file had them.
  const { metadata, ...rest } = about;
  const all = Object.entries(fieldsIn(metadata));
  const standsAtTop = ([key]: [string, unknown]) => isExtra(key) && Object.hasOwn(old, key);
  const nested = all.filter((each) => !standsAtTop(each));
  return {
    ...rest,
    ...Object.fromEntries([...kept, ...all.filter(standsAtTop)]),
    ...(nested.length > 0 && { metadata: Object.fromEntries(nested) }),
    ...(config.length > 0 && { config: Object.fromEntries(config) }),
  };
}

function dotpromptBody(prompt: Prompt): string {
  const texts = prompt.sections.map((section, at) => {
    if (isSlot(section)) return "";
    const role = section.role === "assistant" ? "model" : section.role;
    return `${at === 0 && role === "user" ? "" : `{{role "${role}"}}`}${section.content}`;
  });
  return dotpromptSource(prompt)?.content ?? texts.join("");
}

/** Sets only the values that differ, so that the comments on all others stay. The rest may be kept at the top. */
async function editYaml(
  text: string,
  root: (string | number)[],
  change: Change,
  keepsAllComments: boolean,
): Promise<string> {
  const { isCollection, isMap, parseDocument, visit } = await import("yaml");
  const document = parseDocument(text, { merge: true, stringKeys: true });
  function patch(path: (string | number)[], old: unknown, wanted: unknown): void {
    const field = path[root.length];
    const isOrdered = field === undefined || field === "outputSchema" || field === "tools";
    const last = String(path.at(-1));
    if (old !== undefined && (isOrdered ? same : equal)({ [last]: old }, { [last]: wanted })) return;
    const node = path.length > 0 ? document.getIn(path, true) : document.contents;
    if (isCollection(node) && isMapping(old) && isMapping(wanted)) {
      for (const key of Object.keys(old)) if (!Object.hasOwn(wanted, key)) node.delete(key);
      for (const [key, value] of Object.entries(wanted)) patch([...path, key], old[key], value);
      if (isOrdered && last === "properties" && isMap(node)) {
        const names = Object.keys(wanted);
        node.items.sort((a, b) => names.indexOf(String(a.key)) - names.indexOf(String(b.key)));
      }
    } else if (isCollection(node) && Array.isArray(old) && Array.isArray(wanted)) {
      for (let at = old.length - 1; at >= wanted.length; at--) node.delete(at);
      for (const [at, value] of wanted.entries()) patch([...path, at], old[at], value);
    } else {
      // A text put in the place of a text keeps its node, and so its comment.
      const keepsNode = typeof old === typeof wanted && typeof old !== "object";
      document.setIn(path, keepsNode ? wanted : document.createNode(wanted, { aliasDuplicateObjects: false }));
    }
  }
  const old = root.reduce((value, key) => value[key], document.toJS());
  function comments(): string[] {
    const found: string[] = [];
    visit(document, { Node: (_, node) => void found.push(...[node.commentBefore ?? [], node.comment ?? []].flat()) });
    return found;
  }
  const before = comments();
  patch(root, old, change(fieldsIn(old)));
  const after = comments();
  const orphans = keepsAllComments ? before.filter((comment) => !after.includes(comment)) : [];
  if (orphans.length > 0) document.commentBefore = [document.commentBefore ?? [], ...orphans].flat().join("\n");
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
