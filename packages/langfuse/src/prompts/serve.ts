import { type Version, WhetstoneError } from "@x/core";
import { resolveExamples } from "@x/feedback";
import type { PromptInfo } from "@x/versioning";
import type { LangfuseContext } from "../context.js";
import type { Choice, LangfusePrompt, LangfuseTemplate } from "../types.js";
import { isPlaceholder, toMessages } from "./convert.js";
import { expand } from "./includes.js";
import { nearest, noteOn } from "./notes.js";

export const latest = "latest";

export const typeOf = (template: LangfuseTemplate) => (typeof template === "string" ? "text" : "chat");

const labelsAt = ({ labels }: PromptInfo, id: string) =>
  Object.keys(labels).filter((label) => labels[label] === id && label !== latest);

/** Along `main`, so that an optimiser's candidate is not served before it is promoted. */
export async function latestOf(context: LangfuseContext, info: PromptInfo) {
  return (await nearest(context, info.head, (note, id) => !note.deleted || labelsAt(info, id).length > 0))?.version;
}

export async function findVersion(
  context: LangfuseContext,
  name: string,
  { version, label }: Choice,
): Promise<Version> {
  const { registry } = context;
  if (version !== undefined && label !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", 'Give "label" or "version", not both.');
  }
  if (version === undefined && label !== latest) return registry.get({ name, label: label ?? "production" });
  const info = await registry.info(name);
  const number = version ?? (await latestOf(context, info))?.number;
  const found = number === undefined ? undefined : await registry.get({ name, number });
  if (found && (labelsAt(info, found.id).length > 0 || !(await noteOn(context, found)).deleted)) return found;
  throw new WhetstoneError("NOT_FOUND", `This version of "${name}" was deleted.`);
}

/** A version as it was sent, or else as it renders, with the type and config of the last one sent before it. */
export async function formOf(context: LangfuseContext, version: Version) {
  const origin = await nearest(context, version, (note) => note.sent !== undefined);
  const { prompt: sent = "", config = {} } = origin?.note.sent ?? {};
  if (origin?.version.id === version.id) return { template: sent, config, expands: true };

  const title = `version ${version.number} of "${version.name}"`;
  const messages = toMessages((await resolveExamples(context.store.feedback, version.prompt)).prompt, title);
  const [first] = messages;
  const isText = typeof sent === "string" && messages.length === 1 && first && !isPlaceholder(first);
  const { settings, tools, outputSchema } = version.prompt;
  const own = (settings || tools || outputSchema) && { whetstone: { settings, tools, outputSchema } };
  return {
    template: isText && first.role === "user" ? first.content : messages,
    config: own ? { ...(typeof config === "object" && !Array.isArray(config) ? config : { config }), ...own } : config,
    expands: false,
  };
}

export function expanded(
  context: LangfuseContext,
  name: string,
  template: LangfuseTemplate,
): Promise<LangfuseTemplate> {
  return expand(name, template, async (include) => formOf(context, await findVersion(context, include.name, include)));
}

export async function present(context: LangfuseContext, version: Version, resolve: boolean): Promise<LangfusePrompt> {
  const { id, name } = version;
  const { template, config, expands } = await formOf(context, version);
  const info = await context.registry.info(name);
  return {
    id,
    name,
    version: version.number,
    type: typeOf(template),
    prompt: resolve && expands ? await expanded(context, name, template) : template,
    config,
    labels: [...labelsAt(info, id), ...((await latestOf(context, info))?.id === id ? [latest] : [])],
    tags: info.tags,
    commitMessage: version.message ?? null,
    createdAt: new Date(version.createdAt).toISOString(),
  };
}

export async function getPrompt(
  context: LangfuseContext,
  name: string,
  choice: Choice & { readonly resolve?: boolean },
) {
  return present(context, await findVersion(context, name, choice), choice.resolve ?? true);
}
