import { WhetstoneError } from "@x/core";
import type { Branching, SearchPolicy, TreeNode } from "../types.js";
import { type Bounds, bounded, closeAll } from "./bounds.js";

/** Tries each candidate to the end before it draws the next. */
export function depthFirst(bounds: Bounds = {}): SearchPolicy {
  const draw = bounded(bounds);
  return {
    kind: "search",
    name: "depthFirst",
    async *open(scope, tree) {
      const stack: Branching[] = [];
      try {
        for (let node: TreeNode | undefined = await tree(scope); ; ) {
          if (node?.kind === "success") yield node.found;
          if (node?.kind === "branch") stack.push(node);
          const top = stack.at(-1);
          if (!top) return;
          const follow = await draw(top, scope);
          if (!follow) stack.pop();
          node = await follow?.();
        }
      } finally {
        await closeAll(stack.reverse());
      }
    },
  };
}

/** For a strategy that only computes and fails. It can spend nothing, since a branch is an error. */
export function computeOnly(): SearchPolicy {
  return {
    kind: "search",
    name: "computeOnly",
    async *open(scope, tree) {
      const node = await tree(scope);
      if (node.kind === "success") yield node.found;
      if (node.kind !== "branch") return;
      throw new WhetstoneError("INVALID_ARGUMENT", `A strategy under computeOnly() branches at "${node.name}".`, {
        hint: "Give it a search policy, such as depthFirst().",
      });
    },
  };
}
