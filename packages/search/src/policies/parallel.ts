import { checkCounts } from "../check.js";
import { linkedController } from "../run/signals.js";
import type { Branching, Found, SearchPolicy, TreeNode } from "../types.js";
import { type Bounds, bounded, closeAll } from "./bounds.js";

export interface ParallelOptions extends Bounds {
  /** The most paths that advance at once. Default: 8. */
  readonly concurrency?: number;
}

/** Depth-first on several paths at once. Solutions come in the order in which they are finished. */
export function parallel({ concurrency = 8, ...bounds }: ParallelOptions = {}): SearchPolicy {
  checkCounts({ concurrency }, 1);
  const draw = bounded(bounds);
  return {
    kind: "search",
    name: "parallel",
    async *open(outer, tree) {
      const { signal, stop } = linkedController(outer.signal);
      const scope = { ...outer, signal };
      const stack: Branching[] = [];
      const found: Found<unknown>[] = [];
      const running = new Set<Promise<void>>();
      const errors: unknown[] = [];
      let wake = () => {};

      function arrive(node: TreeNode): void {
        if (node.kind === "success") found.push(node.found);
        if (node.kind === "branch") stack.push(node);
      }

      async function advance(node: Branching): Promise<void> {
        const follow = await draw(node, scope).catch((error) => {
          stack.push(node);
          throw error;
        });
        if (!follow) return;
        // Its next candidate may be drawn while this one is followed.
        stack.push(node);
        wake();
        arrive(await follow());
      }

      function start(node: Branching): void {
        const task = advance(node)
          .catch((error) => {
            errors.push(error);
            stop();
          })
          .finally(() => {
            running.delete(task);
            wake();
          });
        running.add(task);
      }

      try {
        arrive(await tree(scope));
        for (;;) {
          for (let next = found.shift(); next; next = found.shift()) yield next;
          if (errors.length > 0) throw errors[0];
          while (running.size < concurrency) {
            const node = stack.pop();
            if (!node) break;
            start(node);
          }
          if (running.size === 0) return;
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      } finally {
        stop();
        await Promise.all(running);
        await closeAll(stack);
      }
    },
  };
}
