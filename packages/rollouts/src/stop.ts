import { parsed, type Rollout, WhetstoneError } from "@x/core";
import * as z from "zod";
import type { RolloutContext } from "./context.js";
import { carryOut, end } from "./end.js";
import { reasonText } from "./options.js";
import { load } from "./stored.js";

/** Gives everybody the baseline again, or rejects a proposal. Stopping twice is harmless. */
export async function stopRollout(
  context: RolloutContext,
  id: string,
  options: { readonly reason?: string } = {},
): Promise<Rollout> {
  const { reason } = parsed(z.strictObject({ reason: reasonText }), options);
  for (;;) {
    const stored = await load(context, id);
    const { rollout, progress } = stored;
    if (rollout.state === "stopped") return rollout;
    if (rollout.endedAt !== undefined) {
      const hint = rollout.state === "promoted" ? "Roll the label back to undo that." : "Nobody gets its candidate.";
      throw new WhetstoneError("CONFLICT", `Rollout ${id} has already ended as ${rollout.state}.`, { hint });
    }
    if (progress?.decision) {
      // Another process may be moving the label at this moment.
      await carryOut(context, { ...stored, progress }, progress.decision);
      continue;
    }
    const what = progress ? "The rollout was stopped." : "The proposal was rejected.";
    const stopped = await end(context, stored, "stopped", reason ? `${what} ${reason}` : what);
    if (stopped) return stopped;
  }
}
