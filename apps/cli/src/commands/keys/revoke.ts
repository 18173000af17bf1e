import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(id: string, flags: StoreFlags): Promise<Outcome> {
  const key = await withWhetstone(flags, (whetstone) => whetstone.keys.revoke(id));
  return { json: key, text: `Revoked ${key.id} (${key.name}). Every server refuses it within 3 seconds.` };
}
