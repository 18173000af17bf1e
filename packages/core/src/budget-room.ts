import { untilAborted } from "./abort.js";
import type { Budget, Spend } from "./budget.js";
import type { CallOptions } from "./ports/model.js";

/** For each budget, the calls that hold a reservation on it or on a budget below it. Each resolves when it is settled. */
const underWay = new WeakMap<Budget, Set<Promise<void>>>();

/** Carries, in a call's options, the budgets on which wrappers further out hold a reservation for that call. */
const held = Symbol("held");
type Options = CallOptions & { readonly [held]?: readonly Budget[] };

/** A budget and all that it draws on, the topmost first. */
const chainOf = (budget: Budget): Budget[] => [...(budget.parent ? chainOf(budget.parent) : []), budget];

export function hasRoom({ remaining }: Budget, need: Spend): boolean {
  return need.calls <= remaining.calls && need.tokens <= remaining.tokens && need.cost <= remaining.cost;
}

/** Resolves when a call ends that keeps `need` from fitting. Undefined if it fits, or if waiting would not help. */
export function nextChance(budget: Budget, need: Spend, options: Options = {}): Promise<void> | undefined {
  if (hasRoom(budget, need)) return undefined;
  const short = chainOf(budget).find((each) => !hasRoom(each, need)) ?? budget;
  const calls = underWay.get(short);
  // A call that is among those under way would wait for itself.
  if (!calls?.size || options[held]?.includes(short)) return undefined;
  return untilAborted(Promise.race(calls), options.signal);
}

/** Reserves for a call, which others may then wait for. The call must be made with the returned options. */
export function reserveCall(budget: Budget, estimate: Spend, options: Options = {}) {
  const settle = budget.reserve(estimate);
  const chain = chainOf(budget);
  let announce = () => {};
  const call = new Promise<void>((resolve) => {
    announce = resolve;
  });
  for (const each of chain) underWay.set(each, (underWay.get(each) ?? new Set()).add(call));
  return {
    options: { ...options, [held]: [...(options[held] ?? []), ...chain] } as CallOptions,
    settle(actual: Partial<Spend>): void {
      settle(actual);
      for (const each of chain) underWay.get(each)?.delete(call);
      announce();
    },
  };
}
