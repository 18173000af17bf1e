import type { MoveOptions } from "@x/integration";
import type { StoreFlags } from "../flags.js";
import { withWhetstone } from "../open.js";
import type { Outcome } from "../outcome.js";
import { moveOutcome } from "../print/move.js";

export function run(ref: string, { label, reason, db }: StoreFlags & MoveOptions): Promise<Outcome> {
  return withWhetstone({ db }, async (whetstone, status) =>
    moveOutcome(whetstone, await whetstone.promote(ref, { label, reason }), status),
  );
}
