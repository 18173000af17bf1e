import { checkCounts } from "../check.js";
import type { AbductionPolicy } from "../types.js";
import { createFacts, type Entry, type FactSet } from "./facts.js";

/** The four sets of facts after one step of a rollout. */
export interface AbductionStep extends Readonly<Record<FactSet, readonly unknown[]>> {
  readonly rollout: number;
  readonly depth: number;
  readonly target: unknown;
  readonly suggested: readonly unknown[];
}

export interface SaturationOptions {
  /** Default: 100. */
  readonly maxRollouts?: number;
  /** The most targets in one rollout, the goal included. Default: 3. */
  readonly maxRolloutDepth?: number;
  /** The most that are taken from one call of `suggest`. Default: 32. */
  readonly maxSuggestions?: number;
  /** The most candidates, beside the goal, to try again in one propagation, the most proposed first. Default: 100. */
  readonly maxReattempts?: number;
  /** The most propagations in one step. Default: 100. */
  readonly maxPropagations?: number;
  /** The suggestion that scores highest is the next target. Default: −visits / max(1, √proposed). */
  readonly score?: (fact: { readonly proposed: number; readonly visits: number }) => number;
  readonly onStep?: (step: AbductionStep) => void;
}

/** Walks down from the goal along suggestions, and tries the candidates again whenever a fact is proved. */
export function abductAndSaturate({
  maxRollouts = 100,
  maxRolloutDepth = 3,
  maxSuggestions = 32,
  maxReattempts = 100,
  maxPropagations = 100,
  score = ({ proposed, visits }) => -visits / Math.max(1, Math.sqrt(proposed)),
  onStep,
}: SaturationOptions = {}): AbductionPolicy {
  checkCounts({ maxRollouts, maxSuggestions, maxReattempts, maxPropagations });
  checkCounts({ maxRolloutDepth }, 1);
  return {
    kind: "abduction",
    name: "abductAndSaturate",
    async *open(scope, problem) {
      const { limitsHit } = scope.runtime;
      const facts = createFacts(scope, problem);
      const { goal, entries, proofs, over } = facts;
      const isCandidate = (entry: Entry) => entry.set === "candidates";
      const inSet = (set: FactSet) => entries.filter((entry) => entry.set === set).map(({ fact }) => fact);
      function atMost<T>(items: readonly T[], most: number, name: string): readonly T[] {
        if (items.length > most) limitsHit.add(name);
        return items.slice(0, most);
      }

      let propagated = 0;
      async function saturate(): Promise<void> {
        for (let round = 0; proofs.size > propagated && !over(); round++) {
          if (round === maxPropagations) return void limitsHit.add("maxPropagations");
          propagated = proofs.size;
          const others = entries.filter((entry) => entry !== goal && isCandidate(entry));
          others.sort((a, b) => b.proposed - a.proposed);
          for (const entry of [goal, ...atMost(others, maxReattempts, "maxReattempts")]) await facts.examine(entry);
        }
      }

      /** Gives the next target, if there is one. */
      async function step(target: Entry, rollout: number, depth: number): Promise<Entry | undefined> {
        const suggested = atMost(await facts.suggestionsFor(target), maxSuggestions, "maxSuggestions");
        const admitted: Entry[] = [];
        for (const fact of suggested) if (!over()) admitted.push(await facts.admit(fact));
        await saturate();
        const open = admitted.filter(isCandidate);
        for (const entry of open) entry.proposed += 1 / open.length;
        onStep?.({
          rollout,
          depth,
          target: target.fact,
          suggested,
          proved: inSet("proved"),
          disproved: inSet("disproved"),
          redundant: inSet("redundant"),
          candidates: inSet("candidates"),
        });
        if (over() || !isCandidate(target)) return undefined;
        const scored = open.map((entry) => ({
          entry,
          score: score({ proposed: entry.proposed, visits: entry.visits }),
        }));
        return scored.sort((a, b) => b.score - a.score)[0]?.entry;
      }

      await facts.examine(goal);
      for (let rollout = 0; rollout < maxRollouts && !over(); rollout++) {
        let target: Entry | undefined = goal;
        for (let depth = 0; target && depth < maxRolloutDepth; depth++) {
          target.visits++;
          target = await step(target, rollout, depth);
        }
        if (target) limitsHit.add("maxRolloutDepth");
      }
      if (!over()) limitsHit.add("maxRollouts");
      if (goal.set === "proved") yield facts.proof();
    },
  };
}
