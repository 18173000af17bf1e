import { logOf } from "../check.js";
import type { Branching, SearchPolicy, TreeNode } from "../types.js";
import { type Bounds, bounded, closeAll } from "./bounds.js";
import { heap } from "./heap.js";

export interface BestFirstOptions extends Bounds {
  /** From 0 to 1: how promising one more child is, of a branch at `depth` that has had `children`. */
  readonly prior?: (depth: number, children: number) => number;
}

interface Entry {
  readonly node: Branching;
  readonly order: number;
  readonly priority: number;
}

/** With a constant prior, every branch of a level would use up its samples before any of the next had one. */
const waning = (_depth: number, children: number) => 1 / (1 + children) ** 2;

/** Draws the next child of the branch whose confidence times prior is highest, and of the oldest among equals. */
export function bestFirst({ prior = waning, ...bounds }: BestFirstOptions = {}): SearchPolicy {
  const draw = bounded(bounds);
  return {
    kind: "search",
    name: "bestFirst",
    async *open(scope, tree) {
      const queue = heap<Entry>((a, b) => (a.priority === b.priority ? a.order < b.order : a.priority > b.priority));
      const enqueue = (node: Branching, order: number) => {
        if (node.exhausted) return;
        queue.push({ node, order, priority: node.logConfidence + logOf(prior(node.depth, node.children), "A prior") });
      };
      let best: Entry | undefined;
      try {
        let node: TreeNode | undefined = await tree(scope);
        for (let order = 0; ; order++) {
          if (node?.kind === "success") yield node.found;
          if (node?.kind === "branch") enqueue(node, order);
          best = queue.pop();
          if (!best) return;
          const follow = await draw(best.node, scope);
          if (follow) enqueue(best.node, best.order);
          node = await follow?.();
        }
      } finally {
        await best?.node.close();
        await closeAll(queue.items.map(({ node }) => node));
      }
    },
  };
}
