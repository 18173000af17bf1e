import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";

export async function run(name: string, flags: StoreFlags): Promise<Outcome> {
  await withWhetstone(flags, ({ datasets }) => datasets.delete(name));
  return { json: { name }, text: `Deleted ${name} with all its versions.` };
}
