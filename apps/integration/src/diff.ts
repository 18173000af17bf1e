import { diffPrompts } from "@x/versioning";
import type { Context } from "./context.js";
import { diffForLangfuse } from "./langfuse/prompts/diff.js";
import { loadPrompt, type PromptSource } from "./sources.js";

export async function diff(context: Context, from: PromptSource, to: PromptSource): Promise<string> {
  const [before, after] = [await loadPrompt(context, from), await loadPrompt(context, to)];
  const forLangfuse =
    before.version && after.version && (await diffForLangfuse(context, before.version, after.version));
  return [diffPrompts(before.prompt, after.prompt), ...(forLangfuse ?? [])].filter(Boolean).join("\n");
}
