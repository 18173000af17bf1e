import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { findRollout } from "./find.js";
import { startedOutcome } from "./print.js";

export function run(target: string, { db }: StoreFlags): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone) => {
    const { id } = await findRollout(whetstone, target, ["proposed"]);
    return startedOutcome(await whetstone.rollouts.approve(id));
  });
}
