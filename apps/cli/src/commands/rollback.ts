import type { MoveOptions } from "@x/integration";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { moveOutcome } from "../print/move.js";

export function run(name: string, { label, reason, db }: StoreFlags & MoveOptions): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone) =>
    moveOutcome(whetstone, await whetstone.rollback(name, { label, reason })),
  );
}
