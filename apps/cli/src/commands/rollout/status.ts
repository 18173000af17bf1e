import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { findRollout } from "./find.js";
import { listText, rolloutOutcome } from "./print.js";

export function run(target: string | undefined, { db }: StoreFlags): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone) => {
    const { rollouts } = whetstone;
    if (target !== undefined) {
      const { id } = await findRollout(whetstone, target, ["running", undefined]);
      return rolloutOutcome(await rollouts.check(id));
    }
    const checked = await rollouts.check();
    const proposed = await rollouts.list({ state: "proposed", limit: 1000 });
    const newest = await rollouts.list({ limit: 20 });
    const shown = [
      ...new Map([...checked, ...proposed.items, ...newest.items].map((each) => [each.id, each])).values(),
    ];
    return { json: { rollouts: shown }, text: listText(shown) };
  });
}
