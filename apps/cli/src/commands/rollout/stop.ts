import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { findRollout } from "./find.js";
import { rolloutOutcome } from "./print.js";

export function run(target: string, { db, reason }: StoreFlags & { reason?: string }): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone) => {
    const { id } = await findRollout(whetstone, target, ["running", "proposed"]);
    return rolloutOutcome(await whetstone.rollouts.stop(id, { reason }));
  });
}
