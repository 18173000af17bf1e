import type { Scope } from "@x/core";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(name: string, flags: StoreFlags & { scope?: string[] }): Promise<Outcome> {
  const scopes = (flags.scope ?? ["read,record"]).flatMap((each) => each.split(",")) as Scope[];
  const key = await withWhetstone(flags, (whetstone) => whetstone.keys.create({ name, scopes }));
  process.stderr.write(`Made the key ${key.id} (${key.scopes.join(", ")}). Keep it now: it is not shown again.\n`);
  return { json: key, text: key.secret };
}
