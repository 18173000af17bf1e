import { createBudget, type Spend, WhetstoneError } from "@x/core";
import { checkBudget, checkCounts } from "../check.js";
import { depthFirst } from "../policies/depth-first.js";
import { sample } from "../policies/sample.js";
import { checkKind, firstOf } from "../source.js";
import type { Solution } from "../steps.js";
import { flatten } from "../steps.js";
import { treeOf } from "../tree.js";
import type { Runtime, SearchOptions, Strategy } from "../types.js";
import { createCaller } from "./caller.js";
import { linkedController } from "./signals.js";
import { createRecorder, type SearchTrace } from "./trace.js";

/** Starts when it is first read, and can be read once. */
export interface SearchRun<T> extends AsyncIterable<Solution<T>> {
  /** Stops at the first solution. */
  first(): Promise<Solution<T> | undefined>;
  all(): Promise<Solution<T>[]>;
  readonly spent: Spend;
  readonly nodes: number;
  /** The limits that may have kept a solution out, such as `budget` or `maxDepth`. */
  readonly limitsHit: readonly string[];
  /** What has happened so far. It needs the option `trace`. */
  trace(): SearchTrace;
}

const nodesBetweenPauses = 2048;

/** Explores the choices of `strategy`. When the loop over its solutions ends, in any way, no call is left running. */
export function search<T>(strategy: () => Strategy<T>, options: SearchOptions = {}): SearchRun<T> {
  const { maxNodes = 1_000_000, maxNesting = 1000, concurrency = 8 } = options;
  checkCounts({ maxNodes, maxNesting });
  checkCounts({ concurrency }, 1);
  checkBudget(options.budget ?? {});
  const policy = checkKind(options.policy ?? depthFirst(), "search", '"policy"');
  const prompting = checkKind(options.prompting ?? sample(), "prompting", '"prompting"');
  const budget = createBudget({ ...options.budget, calls: options.budget?.calls ?? 100 });
  const recorder = options.trace ? createRecorder() : undefined;
  const limitsHit = new Set<string>();
  let nodes = 0;
  let started = false;

  const runtime: Runtime = {
    policies: new Map(Object.entries(options.policies ?? {})),
    caller: createCaller(options),
    replaying: options.replay !== undefined,
    recorder,
    limitsHit,
    maxNesting,
    get outOfNodes() {
      return limitsHit.has("maxNodes");
    },
    admitNode() {
      if (nodes < maxNodes) nodes++;
      else limitsHit.add("maxNodes");
      return !runtime.outOfNodes;
    },
    pauseIsDue: () => nodes % nodesBetweenPauses === 0,
  };

  async function* solutions(): AsyncGenerator<Solution<T>> {
    if (started) {
      throw new WhetstoneError("INVALID_ARGUMENT", "This search was already read.", { hint: "Call search() again." });
    }
    started = true;
    const { signal, stop } = linkedController(options.signal);
    try {
      signal.throwIfAborted();
      const stream = policy.open({ runtime, signal, budget, policy, prompting, nesting: 0 }, treeOf(strategy));
      for await (const { value, steps, confidence = 1, isDefault = false } of stream) {
        const solution = { value: value as T, confidence, isDefault, steps: flatten(steps) };
        recorder?.solution(solution);
        yield solution;
        signal.throwIfAborted();
      }
      signal.throwIfAborted();
    } catch (error) {
      // A model may report an abort in its own words.
      signal.throwIfAborted();
      throw error;
    } finally {
      stop();
    }
  }

  return {
    [Symbol.asyncIterator]: solutions,
    first: () => firstOf(solutions()),
    async all() {
      const all: Solution<T>[] = [];
      for await (const solution of solutions()) all.push(solution);
      return all;
    },
    get spent() {
      return budget.spent;
    },
    get nodes() {
      return nodes;
    },
    get limitsHit() {
      return [...limitsHit];
    },
    trace() {
      if (recorder) return recorder.trace(budget.spent, [...limitsHit]);
      throw new WhetstoneError("INVALID_ARGUMENT", "This search keeps no trace.", { hint: "Give it { trace: true }." });
    },
  };
}
