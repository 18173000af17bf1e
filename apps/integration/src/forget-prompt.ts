import type { Rollout, Store } from "@x/core";
import { searchKinds } from "./improve/searched-rows.js";
import { noteKind } from "./langfuse/prompts/notes.js";
import { documentsOf } from "./paging.js";
import { gapKind } from "./rollout/gaps.js";
import { liveKind } from "./rollout/live.js";
import { rolloutKind } from "./rollout/stored.js";
import { forgetUsers } from "./rollout/users.js";
import { kinds } from "./runs/record.js";
import { decisionKind, stateKind } from "./worker/improvement/state.js";

/**
 * Deletes what the facade keeps under a prompt's name: it quotes the prompt, and would pass to the next of that name.
 * A worker gives up a run that is gone at its next beat.
 */
export async function forgetPrompt(store: Store, name: string): Promise<void> {
  const { documents } = store;
  const drop = (id: string, ...each: string[]) => documents.write(each.map((kind) => ({ kind, id, at: 0 })));
  await drop(name, liveKind, stateKind);
  for await (const { id, body } of documentsOf<{ rollout: Rollout }>({ store }, { kind: rolloutKind, group: name })) {
    await forgetUsers({ store }, body.rollout);
    await documents.remove({ kind: gapKind, group: id });
    await drop(id, rolloutKind);
  }
  for await (const { id } of documentsOf({ store }, { kind: kinds.run, group: name })) {
    for (const kind of [kinds.rows, kinds.input]) await documents.remove({ kind, group: id });
    await drop(id, kinds.run, kinds.details, kinds.open, kinds.ended);
  }
  await drop(name, kinds.lock);
  for (const kind of [decisionKind, noteKind, ...Object.values(searchKinds)])
    await documents.remove({ kind, group: name });
}
