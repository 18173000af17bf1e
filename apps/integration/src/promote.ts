import type { Version } from "@x/core";
import type { Registry } from "@x/versioning";
import { labelBaseline } from "@x/versioning";
import type { Adapter, LabelMove } from "./adapter.js";
import { withWarning } from "./adapter.js";

export interface MoveOptions {
  /** Default: `production`. */
  readonly label?: string;
  /** The id that the label must point at now, or null if it must not exist. */
  readonly expected?: string | null;
  readonly reason?: string;
  readonly author?: string;
}

export async function promote(
  { registry, adapter }: { registry: Registry; adapter: Pick<Adapter, "objection"> },
  ref: string,
  given: MoveOptions = {},
): Promise<LabelMove> {
  const { label = "production", ...options } = given;
  const version = await registry.get(ref);
  const { name, id } = version;
  const baseline = label === "production" && !options.expected ? await servedParent(registry, version) : undefined;
  if (baseline) await labelBaseline(registry, { name, id: baseline });
  const move = await registry.setLabel(name, label, id, { ...options, expected: baseline ?? options.expected });
  if (label === "production") await registry.fastForward(name, id);
  return withWarning(adapter, move);
}

/** Before its first promotion a prompt serves the head of `main`, so a candidate made from that needs a way back to it. */
async function servedParent(registry: Registry, { name, parents }: Version): Promise<string | undefined> {
  if (!(await registry.servesHead(name))) return undefined;
  const { id } = await registry.get(name);
  return parents.includes(id) ? id : undefined;
}
