import type { Store } from "@x/core";
import type { StoreTools } from "@x/store";
import { overriding } from "../feed-metrics.js";
import { forgetPrompt } from "../forget-prompt.js";
import { liveKind } from "../rollout/live.js";

/** How the rest of the facade reaches what serving holds in memory. `servingMembers` fills them in. */
export interface ServingHooks {
  /** A prompt's versions, labels or rollout may have changed; without a name, any prompt's. */
  changed(name?: string): void;
  /** Examples may have been deleted. */
  erased(): void;
  /** Stores the queued records; with an id, only if that execution is among them. */
  flush(executionId?: string): Promise<void>;
}

export const idleHooks = (): ServingHooks => ({ changed() {}, erased() {}, async flush() {} });

/** Watches at the store, where all ways to change a prompt meet. A write that fails is told too, as it may have landed. */
export function watchedStore(store: Store & Partial<StoreTools>, hooks: ServingHooks): Store {
  const { prompts, documents, feedback } = store;
  const changing = <T>(write: Promise<T>, name?: string) => write.finally(() => hooks.changed(name));
  async function erasing<T>(remove: () => Promise<T>): Promise<T> {
    // A record that was still queued would come back.
    await hooks.flush();
    return remove().finally(() => hooks.erased());
  }
  const [importFrom, exportTo] = [store.importFrom?.bind(store), store.exportTo?.bind(store)];
  return overriding(store, {
    prompts: overriding(prompts, {
      addVersion: (version, move) => changing(prompts.addVersion(version, move), version.name),
      move: (move) => changing(prompts.move(move), move.name),
      async remove(name, at) {
        // First, so that a deletion that is cut off can be asked for again.
        await forgetPrompt(store, name).finally(() => hooks.changed(name));
        return changing(prompts.remove(name, at), name);
      },
    }),
    documents: overriding(documents, {
      write: (changes) =>
        documents.write(changes).finally(() => {
          for (const { kind, id } of changes) if (kind === liveKind) hooks.changed(id);
        }),
      remove: (filter) => (filter.kind === liveKind ? changing(documents.remove(filter)) : documents.remove(filter)),
    }),
    feedback: overriding(feedback, {
      erase: (user) => erasing(() => feedback.erase(user)),
      remove: (filter, options) => erasing(() => feedback.remove(filter, options)),
    }),
    importFrom: importFrom && ((file) => changing(importFrom(file))),
    exportTo: exportTo && ((file, options) => hooks.flush().then(() => exportTo(file, options))),
  });
}
