import { isSlot, type PromptStore } from "@x/core";
import { main, resolveId, targetOf } from "../resolve.js";

/** A version that a label or a branch points at, and which holds text of the prompt that was asked about. */
export interface Use {
  readonly name: string;
  readonly id: string;
  readonly number: number;
  /** The labels and branches at this version. */
  readonly refs: readonly string[];
  /** The prompts through which the text came, the nearest first. */
  readonly via: readonly string[];
  /** The id of the version whose text it holds. */
  readonly pinned: string;
  /** Where the label or branch that it named is now; else the head of `main`. */
  readonly current: string;
  readonly outdated: boolean;
}

export async function usedBy(store: PromptStore, used: string): Promise<Use[]> {
  const targets = await store.refs(used);
  const head = (await targetOf(store, used, main)) ?? "";
  const currentOf = (ref?: string) =>
    (targets.find((each) => each.kind === "label" && each.ref === ref) ?? targets.find((each) => each.ref === ref))
      ?.id ?? head;
  const uses = new Map<string, Use>();
  for (const name of (await store.names()).sort()) {
    const pointers = (await store.refs(name)).sort((a, b) => (a.ref < b.ref ? -1 : 1));
    for (const id of new Set(pointers.map((each) => each.id))) {
      const { number, contentHash } = await resolveId(store, name, id);
      const refs = pointers.filter((each) => each.id === id).map(({ ref }) => ref);
      for (const section of (await store.contents(contentHash))?.sections ?? []) {
        const chain = isSlot(section) ? [] : (section.included ?? []);
        const pin = chain.find((each) => each.name === used);
        if (!pin) continue;
        const via = chain.slice(0, chain.indexOf(pin)).map((each) => each.name);
        const current = currentOf(pin.ref);
        const use = { name, id, number, refs, via, pinned: pin.id, current, outdated: pin.id !== current };
        uses.set(JSON.stringify(use), use);
      }
    }
  }
  return [...uses.values()];
}
