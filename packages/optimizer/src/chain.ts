import { type Prompt, WhetstoneError } from "@x/core";
import { textSections } from "./edits/sections.js";
import type { Optimizer, Search } from "./search.js";

/** Runs optimisers in turn, each from the best prompt of those before it, with an even share of the calls left. */
export function chain(...optimizers: readonly Optimizer[]): Optimizer {
  return async (search) => {
    for (const [at, optimizer] of optimizers.entries()) {
      await optimizer(withShare(search, 1 / (optimizers.length - at)));
    }
  };
}

/** The same search, showing only `share` of the calls that are left. */
export function withShare(search: Search, share: number): Search {
  const kept = Math.ceil(search.callsLeft * (1 - share));
  const callsLeft = () => Math.max(0, search.callsLeft - kept);
  const challenge: Search["challenge"] = (proposals, calls = Infinity) =>
    search.challenge(proposals, Math.min(calls, callsLeft()));
  return Object.create(search, { callsLeft: { get: callsLeft }, challenge: { value: challenge } });
}

/** Lets `optimizer` rewrite only the section named `section`. */
export function forSection(section: string, optimizer: Optimizer): Optimizer {
  return async (search) => {
    requireOpenSection(search.best, section);
    await optimizer(Object.create(search, { section: { value: section } }));
  };
}

export function requireOpenSection(prompt: Prompt, section: string): void {
  const open = textSections(prompt).flatMap(({ name, frozen }) => (name === undefined || frozen ? [] : name));
  if (open.includes(section)) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `The prompt has no section "${section}" that may be rewritten.`, {
    hint: open.length > 0 ? `Choose from: ${open.join(", ")}.` : 'Give its sections a "name".',
  });
}
