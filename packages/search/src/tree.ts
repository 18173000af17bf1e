import { type Answer, begin, type Path, type Paused, remember, replay, resume, signatureOf } from "./path.js";
import { brief, sketch } from "./sketch.js";
import { join, type Steps } from "./steps.js";
import type { BranchEffect, Branching, Found, Scope, Strategy, Tree, TreeNode } from "./types.js";

interface Position {
  readonly path?: Path;
  readonly steps?: Steps;
  readonly depth: number;
  readonly logConfidence: number;
  readonly isDefault: boolean;
  /** For the trace. */
  readonly parent?: number;
  readonly choice?: string;
}

type Start = () => Strategy<unknown>;

export function treeOf(strategy: Start): Tree {
  return async (scope) =>
    descend(scope, strategy, begin(strategy), { depth: 0, logConfidence: 0, isDefault: false, parent: scope.node });
}

async function descend(scope: Scope, strategy: Start, from: Paused, position: Position): Promise<TreeNode> {
  const { runtime, signal } = scope;
  const { parent, choice, isDefault } = position;
  let { path, steps, logConfidence } = position;
  for (let paused = from; ; ) {
    const admitted = runtime.admitNode();
    if (runtime.pauseIsDue()) await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    if (!admitted) return { kind: "failure" };

    const { next } = paused;
    if (next.done) {
      runtime.recorder?.node({ kind: "success", parent, choice, label: brief(sketch(next.value)) });
      return { kind: "success", found: { value: next.value, steps, isDefault, confidence: Math.exp(logConfidence) } };
    }
    const effect = next.value;
    const signature = signatureOf(effect);
    let answer: Answer = { value: undefined };
    switch (effect.kind) {
      case "fail":
        if (effect.limit) runtime.limitsHit.add(effect.limit);
        runtime.recorder?.node({ kind: "failure", parent, choice, label: brief(String(effect.reason)) });
        return { kind: "failure" };
      case "branch":
        return branching(scope, strategy, paused, effect, signature, { ...position, path, steps, logConfidence });
      case "factor":
        logConfidence += effect.log;
        break;
      case "value":
        logConfidence = effect.log;
        break;
      case "step":
        steps = join(steps, effect.step);
        break;
      case "compute":
        try {
          answer = remember(await effect.run({ signal }));
        } catch (error) {
          answer = { value: error, threw: true };
        }
        signal.throwIfAborted();
    }
    path = { before: path, signature, answer };
    paused = resume(paused, answer);
  }
}

function branching(
  scope: Scope,
  strategy: Start,
  live: Paused | undefined,
  { name, choices, description = scope.description }: BranchEffect,
  signature: string,
  at: Position,
): Branching {
  const { runtime } = scope;
  const node = runtime.recorder?.node({ kind: "branch", parent: at.parent, choice: at.choice, label: brief(name) });
  let stream: AsyncIterator<Found<unknown>> | undefined;

  async function follow(answer: Answer, found: Found<unknown>): Promise<TreeNode> {
    const paused = live ?? replay(strategy, at.path, signature);
    live = undefined;
    return descend(scope, strategy, resume(paused, answer), {
      path: { before: at.path, signature, answer },
      steps: join(at.steps, found.steps),
      depth: at.depth + 1,
      logConfidence: at.logConfidence,
      isDefault: at.isDefault || found.isDefault === true,
      parent: node,
      choice: runtime.recorder && `${found.isDefault ? "default " : ""}${brief(sketch(found.value))}`,
    });
  }

  const self = {
    kind: "branch" as const,
    name,
    depth: at.depth,
    logConfidence: at.logConfidence,
    children: 0,
    exhausted: !("open" in choices) && choices.length === 0,
    async draw() {
      scope.signal.throwIfAborted();
      if (self.exhausted || runtime.outOfNodes) return undefined;
      if (!("open" in choices)) {
        const index = self.children++;
        self.exhausted = self.children === choices.length;
        return () => follow({ index }, { value: choices[index] });
      }
      // Going on from an empty stack keeps deeply nested strategies from overflowing it.
      await undefined;
      stream ??= choices.open({ ...scope, description, node }, undefined)[Symbol.asyncIterator]();
      const next = await stream.next();
      if (next.done) {
        self.exhausted = true;
        return undefined;
      }
      self.children++;
      return () => follow(remember(next.value.value), next.value);
    },
    async close() {
      await stream?.return?.();
    },
  };
  return self;
}
