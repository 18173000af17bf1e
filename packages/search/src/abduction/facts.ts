import { WhetstoneError } from "@x/core";
import { keyOf } from "../key-of.js";
import { nested } from "../nested.js";
import { brief, sketch } from "../sketch.js";
import { firstOf, watched } from "../source.js";
import { join, type Steps } from "../steps.js";
import { perform } from "../strategy.js";
import type { Cancellable, Found, Problem, Scope, Work } from "../types.js";

export type FactSet = "proved" | "disproved" | "redundant" | "candidates";

/** A fact is in one set at a time, so the four are disjoint. */
export interface Entry {
  readonly fact: unknown;
  set: FactSet;
  feedback?: unknown;
  proposed: number;
  visits: number;
}

/** What one abduction knows. Once it is `over`, its functions do nothing. */
export function createFacts(outer: Scope, problem: Problem) {
  const entries: Entry[] = [];
  const byKey = new Map<string, Entry>();
  const proofs = new Map<unknown, unknown>();
  let steps: Steps | undefined;
  let isDefault = false;
  let refused = false;

  async function call<T>(name: string, work: (options: Cancellable) => Work<T>): Promise<T | undefined> {
    if (over()) return undefined;
    const { scope, requests } = watched(outer);
    const found = await firstOf(nested(() => perform(work), { name }).open(scope, undefined));
    if (!found && (requests.refused > 0 || outer.runtime.outOfNodes)) refused = true;
    steps = join(steps, found?.steps);
    isDefault ||= found?.isDefault === true;
    return found?.value;
  }

  function enter(fact: unknown): Entry {
    const entry: Entry = { fact, set: "candidates", proposed: 0, visits: 0 };
    entries.push(entry);
    byKey.set(keyOf(fact), entry);
    return entry;
  }

  const goal = enter(problem.goal);
  const over = () => refused || goal.set !== "candidates";

  /** Moves a candidate to the set where it now belongs. */
  async function examine(entry: Entry): Promise<void> {
    const proved = new Map(proofs);
    // The goal needs a proof of its own, even where it is implied.
    if (entry !== goal && problem.redundant) {
      if (await call("redundant", (options) => problem.redundant?.(entry.fact, [...proved.keys()], options))) {
        entry.set = "redundant";
        return;
      }
    }
    const attempt = await call("prove", (options) => {
      return problem.prove(entry.fact, proved, options) ?? { status: "nothing" };
    });
    if (!attempt) return;
    if (attempt.status === "open") entry.feedback = attempt.feedback;
    else if (attempt.status === "proved" || attempt.status === "disproved") entry.set = attempt.status;
    else throw misuse("prove", attempt, 'an object whose status is "proved", "disproved" or "open"');
    if (attempt.status === "proved") proofs.set(entry.fact, attempt.proof);
  }

  return {
    goal,
    entries,
    proofs,
    over,
    examine,
    async suggestionsFor(entry: Entry): Promise<readonly unknown[]> {
      // Where `prove` was a strategy that failed, there is no feedback to go on.
      if (!("feedback" in entry)) return [];
      const facts = (await call("suggest", (options) => problem.suggest(entry.feedback, options))) ?? [];
      if (!Array.isArray(facts)) throw misuse("suggest", facts, "an array of facts");
      return facts;
    },
    /** The entry of a suggested fact, which is examined if it is new. */
    async admit(fact: unknown): Promise<Entry> {
      let entry = byKey.get(keyOf(fact));
      if (!entry && problem.equivalent) {
        const known = entries.map((each) => each.fact);
        const same = await call("equivalent", (options) => problem.equivalent?.(fact, known, options));
        entry = same == null ? undefined : byKey.get(keyOf(same));
        if (same != null && !entry) throw misuse("equivalent", same, "one of the known facts, or undefined");
        if (entry) byKey.set(keyOf(fact), entry);
      }
      if (entry) return entry;
      const added = enter(fact);
      await examine(added);
      return added;
    },
    proof: (): Found<unknown> => ({ value: proofs.get(goal.fact), steps, isDefault }),
  };
}

function misuse(name: string, result: unknown, wanted: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", `${name} gave ${brief(sketch(result))}, but must give ${wanted}.`);
}
