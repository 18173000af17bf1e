import { memberOf, type PromptSet, type Registry } from "@x/versioning";

/** The version that answered an earlier call of the same program. An `Execution` is one. */
export interface Earlier {
  readonly name: string;
  readonly version: string;
}

const mostRemembered = 10_000;

/**
 * Returns a function that gives the id of the version which belongs with an earlier one. That is the version that would
 * be served anyway, unless a set was promoted, rolled out or rolled back between the two calls.
 */
export function createCompanions(registry: Pick<Registry, "setsOf">) {
  // A set is recorded before any of its versions is served, so what was worked out once stays right.
  const known = new Map<string, string>();
  return async (now: Earlier, earlier: Earlier): Promise<string> => {
    const key = JSON.stringify([now.name, now.version, earlier.name, earlier.version]);
    const id = known.get(key) ?? companionIn(await registry.setsOf(now.name), now, earlier);
    if (known.size >= mostRemembered) known.clear();
    known.set(key, id);
    return id;
  };
}

function companionIn(sets: readonly PromptSet[], now: Earlier, earlier: Earlier): string {
  const pairs = sets.flatMap((set) => {
    const [own, other] = [memberOf(set, now.name), memberOf(set, earlier.name)];
    return own && other ? (["to", "from"] as const).map((side) => ({ own: own[side], other: other[side] })) : [];
  });
  const fitting = pairs.filter(({ other }) => other === earlier.version).map(({ own }) => own);
  const isOfASet = pairs.some(({ own }) => own === now.version);
  return isOfASet && !fitting.includes(now.version) ? (fitting[0] ?? now.version) : now.version;
}
