import { stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import type { Model, Store } from "@x/core";
import { forModel, type Prompt, type PromptFields } from "@x/core";
import type { ModelCatalog, ModelSource } from "@x/models";
import type { PromptRef } from "@x/serving";
import type { Registry } from "@x/versioning";
import { readPromptDetails, readWithIncludes, type Version } from "@x/versioning";
import { withHeldExamples } from "./feedback/held-examples.js";

/** A stored `name`, `name@label` or `name@id`; a file; or the prompt itself. A string never reads a file. */
export type PromptSource = string | { readonly file: string } | PromptFields;

export interface SourceContext {
  readonly registry: Registry;
  readonly store: Pick<Store, "feedback">;
  readonly models: Pick<ModelCatalog, "model" | "allowed">;
}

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
  context: SourceContext,
  source: PromptSource,
  modelId?: () => Promise<string>,
): Promise<LoadedPrompt> {
  const { prompt: stored, ...found } = await findPrompt(context, source);
  const chosen = stored.variants && modelId ? forModel(stored, await modelId()) : stored;
  return { ...found, stored, prompt: await withHeldExamples(context, chosen) };
}

/** The prompt as its model gets it. That is `given`, else the one that it is `servedBy` if the host has named that. */
export async function loadPromptFor(
  context: SourceContext,
  source: PromptSource,
  given?: ModelSource,
): Promise<LoadedPrompt & { readonly model?: ModelSource }> {
  const loaded = await loadPrompt(context, source, async () => (await context.models.model(given)).id);
  const { servedBy } = loaded.prompt;
  return { ...loaded, model: given ?? (servedBy === undefined ? undefined : await context.models.allowed(servedBy)) };
}

export function otherModelWarning({ servedBy }: Prompt, { id }: Pick<Model, "id">): string | undefined {
  return servedBy === undefined || servedBy === id
    ? undefined
    : `The prompt is served by ${servedBy}, and this run is on ${id}.`;
}

/** A file's `name` key comes first, as it does for a commit or a push. A pipe cannot be read again for it. */
export async function nameOf(source: PromptSource, loaded: LoadedPrompt): Promise<string | undefined> {
  if (typeof source === "string" || !("file" in source) || !(await stat(source.file)).isFile()) return loaded.name;
  return (await readPromptDetails(source.file)).name;
}

async function findPrompt({ registry }: SourceContext, source: PromptSource): Promise<Omit<LoadedPrompt, "stored">> {
  if (typeof source === "string") {
    const version = await registry.get(source);
    return { prompt: version.prompt, name: version.name, version };
  }
  if (!("file" in source)) return { prompt: await registry.resolveIncludes(source) };
  return {
    prompt: await readWithIncludes(registry, source.file),
    name: basename(source.file, extname(source.file)),
  };
}

export type SourceIn<Prompts> = PromptRef<Prompts> | Exclude<PromptSource, string>;
