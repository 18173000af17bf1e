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
