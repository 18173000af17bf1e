import type { Move, RecordBatch, RecordCounts, Store, VersionInfo } from "@x/core";
import type { StoreTools } from "@x/store";

/** What a feature wants to hear of the writes to the store, whoever makes them. */
export interface StoreObserver {
  /** A prompt's versions or labels may have changed; without a name, any prompt's. A failed write may have landed too. */
  promptChanged?(name?: string): void;
  /** Documents of this kind may have changed; without an id, any of them. */
  documentChanged?(kind: string, id?: string): void;
  /** A label or branch has moved. */
  moved?(move: Move): void;
  /** Called before a version is stored. What it returns is called if that succeeds. */
  addingVersion?(version: Pick<VersionInfo, "name" | "id">): Promise<() => void>;
  /** Called before records are stored. What it returns is called afterwards, with the counts of the new ones. */
  addingRecords?(batch: RecordBatch): Promise<(added: RecordCounts) => Promise<void>>;
  /** Called before a prompt is deleted, so that a deletion that is cut off can be asked for again. */
  removingPrompt?(name: string): Promise<void>;
  /** Called before records are erased or exported, to store any that are still held in memory. */
  flush?(): Promise<void>;
  /** Records, and examples with them, may have been deleted. */
  erased?(): void;
}

type WholeStore = Store & Partial<StoreTools>;

/** The one place where all ways to write meet. Observers may be added to the list later. */
export function observedStore(store: WholeStore, observers: readonly StoreObserver[]): WholeStore {
  const { prompts, documents, feedback } = store;
  function tell(hear: (observer: StoreObserver) => void): void {
    for (const observer of observers) hear(observer);
  }
  async function inTurn<T>(ask: (observer: StoreObserver) => Promise<T> | undefined): Promise<(T | undefined)[]> {
    const answers: (T | undefined)[] = [];
    for (const observer of observers) answers.push(await ask(observer));
    return answers;
  }
  const changing = <T>(write: Promise<T>, name?: string) =>
    write.finally(() => tell((each) => each.promptChanged?.(name)));
  const flush = () => inTurn((each) => each.flush?.());
  const erasing = <T>(remove: () => Promise<T>) =>
    flush().then(() => remove().finally(() => tell((each) => each.erased?.())));
  const [importFrom, exportTo] = [store.importFrom?.bind(store), store.exportTo?.bind(store)];

  return overriding(store, {
    prompts: overriding(prompts, {
      async addVersion(version, move) {
        const waiting = await inTurn((each) => each.addingVersion?.(version));
        const stored = await changing(prompts.addVersion(version, move), version.name);
        if (stored) for (const done of waiting) done?.();
        return stored;
      },
      async move(move) {
        const moved = await changing(prompts.move(move), move.name);
        if (moved) tell((each) => each.moved?.(move));
        return moved;
      },
      async moveAll(moves) {
        const moved = await moves.reduce((write, { name }) => changing(write, name), prompts.moveAll(moves));
        if (moved) for (const move of moves) tell((each) => each.moved?.(move));
        return moved;
      },
      async remove(name, at) {
        await changing(
          inTurn((each) => each.removingPrompt?.(name)),
          name,
        );
        return changing(prompts.remove(name, at), name);
      },
    }),
    documents: overriding(documents, {
      write: (changes) =>
        documents.write(changes).finally(() => {
          for (const { kind, id } of changes) tell((each) => each.documentChanged?.(kind, id));
        }),
      remove: (filter) => documents.remove(filter).finally(() => tell((each) => each.documentChanged?.(filter.kind))),
    }),
    feedback: overriding(feedback, {
      async add(batch) {
        const waiting = await inTurn((each) => each.addingRecords?.(batch));
        const added = await feedback.add(batch);
        for (const done of waiting) await done?.(added);
        return added;
      },
      erase: (user) => erasing(() => feedback.erase(user)),
      remove: (filter, options) => erasing(() => feedback.remove(filter, options)),
    }),
    importFrom: importFrom && ((file) => changing(importFrom(file))),
    exportTo: exportTo && ((file, options) => flush().then(() => exportTo(file, options))),
  });
}

/** Spreading would lose the methods of a store that is an instance of a class. */
function overriding<T extends object>(base: T, overrides: Partial<T>): T {
  return new Proxy(overrides as T, {
    get(own, key) {
      const value = Reflect.get(key in own ? own : base, key);
      return typeof value === "function" ? value.bind(base) : value;
    },
  });
}
