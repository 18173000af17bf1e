import type { StoreFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { requireStore } from "../store/shared.js";
import { removal } from "./print.js";

export async function run(user: string, flags: StoreFlags): Promise<Outcome> {
  await requireStore(flags);
  return withWhetstone(flags, async (whetstone, status) => {
    const removed = await whetstone.records.erase(user);
    if (removed.feedback + removed.executions === 0)
      status.warn(
        `No execution or feedback has the user "${user}", spelt just so. Any judgments that had this name now lack it.`,
      );
    return removal(removed);
  });
}
