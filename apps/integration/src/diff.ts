import { diffPrompts } from "@x/versioning";
import type { Adapter } from "./adapter.js";
import type { SourceContext } from "./sources.js";

import { loadPrompt, type PromptSource } from "./sources.js";

export async function diff(
  context: SourceContext & { readonly adapter: Pick<Adapter, "diff"> },
  from: PromptSource,
  to: PromptSource,
): Promise<string> {
  const [before, after] = [await loadPrompt(context, from), await loadPrompt(context, to)];
  const forOthers = before.version && after.version && (await context.adapter.diff(before.version, after.version));
  return [diffPrompts(before.prompt, after.prompt), ...(forOthers ?? [])].filter(Boolean).join("\n");
}
