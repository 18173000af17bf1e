import { checkCounts } from "../check.js";
import type { Branching, Scope } from "../types.js";

export interface Bounds {
  /** The most branches on one path. Default: 1,000. */
  readonly maxDepth?: number;
  /** The most children of one branch. Default: 10,000. */
  readonly maxBranching?: number;
}

/** Gives a function that draws a node's next candidate within the bounds, and closes the node when there is none. */
export function bounded({ maxDepth = 1000, maxBranching = 10_000 }: Bounds) {
  checkCounts({ maxDepth, maxBranching });
  return async (node: Branching, { runtime }: Scope) => {
    const limit = node.depth >= maxDepth ? "maxDepth" : node.children >= maxBranching ? "maxBranching" : undefined;
    if (limit && !node.exhausted) runtime.limitsHit.add(limit);
    const follow = limit ? undefined : await node.draw();
    if (!follow) await node.close();
    return follow;
  };
}

export async function closeAll(nodes: Iterable<Branching>): Promise<void> {
  for (const node of nodes) await node.close();
}
