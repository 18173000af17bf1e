import type { Version } from "@x/core";
import type { Registry } from "./registry.js";

/**
 * A prompt without a label is served from `main`. Before the label's first real move, this gives it to the version that
 * applications have been getting, so that a rollback has somewhere to go. It fails with CONFLICT if the label exists.
 */
export async function labelBaseline(
  registry: Pick<Registry, "setLabel">,
  { name, id }: Pick<Version, "name" | "id">,
  {
    label = "production",
    reason = "The baseline, to roll back to",
    author,
  }: { label?: string; reason?: string; author?: string } = {},
): Promise<void> {
  await registry.setLabel(name, label, id, { expected: null, reason, author });
}
