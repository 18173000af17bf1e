import type { RolloutOptions } from "@x/integration";
import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { startedOutcome } from "./print.js";

export function run(ref: string, flags: StoreFlags & RolloutOptions & { json?: boolean }): Promise<Outcome> {
  const { db, json: _, ...options } = flags;
  return withWhetstone({ db }, async (whetstone) => {
    const version = await whetstone.prompts.get(ref);
    return startedOutcome(await whetstone.startRollout(version.name, version, options));
  });
}
