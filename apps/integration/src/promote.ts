import type { Version } from "@x/core";
import type { Context } from "./context.js";
import { type LabelMove, withWarning } from "./langfuse/prompts/warning.js";

export interface MoveOptions {
  /** Default: `production`. */
  readonly label?: string;
  /** The id that the label must point at now, or null if it must not exist. */
  readonly expected?: string | null;
  readonly reason?: string;
  readonly author?: string;
}

export async function promote(context: Context, ref: string, given: MoveOptions = {}): Promise<LabelMove> {
  const { label = "production", ...options } = given;
  const { registry } = context;
  const version = await registry.get(ref);
  const { name, id } = version;
  const baseline = label === "production" && !options.expected ? await labelBaseline(context, version) : undefined;
  const move = await registry.setLabel(name, label, id, { ...options, expected: baseline ?? options.expected });
  if (label === "production") await registry.fastForward(name, id);
  return withWarning(context, move);
}

/** Before its first promotion a prompt serves the head of `main`, so a candidate made from that needs a way back to it. */
async function labelBaseline({ registry }: Context, { name, parents }: Version): Promise<string | undefined> {
  if (!(await registry.servesHead(name))) return undefined;
  const { id } = await registry.get(name);
  if (!parents.includes(id)) return undefined;
  await registry.setLabel(name, "production", id, { expected: null, reason: "The baseline, to roll back to" });
  return id;
}
