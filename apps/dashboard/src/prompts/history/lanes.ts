import type { Entry } from "../data.js";

/** One version's slice of the graph. Lanes are counted from the left, and `main` keeps to lane 0. */
export interface Slice {
  readonly lane: number;
  /** The lanes that come down to this version, those that leave it for its parents, and those that pass by. */
  readonly into: readonly number[];
  readonly out: readonly number[];
  readonly past: readonly number[];
  /** No branch leads to it. */
  readonly candidate: boolean;
}

/** @param versions The newest first. */
export function slicesOf(versions: readonly Pick<Entry, "id" | "parents" | "branches">[]): Slice[] {
  /** The version that each lane leads down to. */
  const lanes: (string | undefined)[] = [undefined];
  const onBranch = new Set<string>();
  const lanesWhere = (holds: (id?: string) => boolean) => lanes.flatMap((id, lane) => (holds(id) ? lane : []));
  const freeLane = () => lanesWhere((id) => id === undefined).find((lane) => lane > 0) ?? lanes.length;
  return versions.map(({ id, parents, branches }) => {
    const into = lanesWhere((each) => each === id);
    const lane = branches.includes("main") ? 0 : (into[0] ?? freeLane());
    for (const each of into) lanes[each] = undefined;
    const past = lanesWhere((each) => each !== undefined);
    const out = parents.map((parent, at) => {
      // Versions with one parent share a lane, or a hundred candidates would need a hundred.
      const shared = at === 0 && lane === 0 ? 0 : lanes.indexOf(parent);
      const next = shared >= 0 ? shared : at === 0 ? lane : freeLane();
      lanes[next] = parent;
      return next;
    });
    const candidate = branches.length === 0 && !onBranch.has(id);
    if (!candidate) for (const parent of parents) onBranch.add(parent);
    return { lane, into, out, past, candidate };
  });
}
