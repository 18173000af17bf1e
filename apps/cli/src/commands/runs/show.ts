import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { runText } from "./print.js";

export async function run(id: string, flags: StoreFlags): Promise<Outcome> {
  const found = await withWhetstone(flags, ({ runs }) => runs.get(id));
  return { json: found, text: runText(found) };
}
