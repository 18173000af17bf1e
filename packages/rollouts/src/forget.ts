import { documentsOf } from "@x/core";
import type { RolloutContext } from "./context.js";
import { end } from "./end.js";
import { gapKind } from "./gaps.js";
import { liveKind, liveRollout } from "./live.js";
import type { Stored } from "./stored.js";
import { findRunning, rolloutKind } from "./stored.js";
import { forgetUsers } from "./users.js";

/** Deletes the rollouts of a prompt that is being deleted, or they would pass to the next prompt of its name. */
export async function forgetRollouts(context: RolloutContext, name: string): Promise<void> {
  const { documents } = context.store;
  const live = await liveRollout(context, name);
  const running = live && (await findRunning(context, live.id));
  // The rollout of a set ends for all of its prompts.
  if (running?.rollout.beside) await end(context, running, "stopped", `The prompt "${name}" was deleted.`);
  await documents.write([{ kind: liveKind, id: name, at: 0 }]);
  for await (const { id, body } of documentsOf<Stored>(documents, { kind: rolloutKind, group: name })) {
    await forgetUsers(context, body.rollout);
    await documents.remove({ kind: gapKind, group: id });
    await documents.write([{ kind: rolloutKind, id, at: 0 }]);
  }
}
