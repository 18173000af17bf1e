import type { Prompt } from "@x/core";
import { fewestRaceRows } from "../../create-search.js";
import type { Optimizer, Proposal, Search } from "../../search.js";
import { reflect, reflectable, sectionsToReflectOn } from "../reflect.js";
import { difference, drawFromFront, estimateGain, type Member, paretoFront, ranked } from "./family.js";
import { merge } from "./merge.js";
import { createMinibatches, minibatchSize } from "./minibatch.js";

export interface GepaOptions {
  /** Stops after this many rounds in a row in which no child took the lead. Default: it goes on while calls last. */
  readonly patience?: number;
}

/** The share of the calls that is kept for the closing race. */
const raceShare = 0.2;
/** The chance that a parent is drawn from the front. Otherwise it is the leader, so that gains pile up on a small budget. */
const exploration = 0.25;
/** Training rows that may cost calls in one round, beside the reflection itself. */
const roundCost = minibatchSize.mostRows + minibatchSize.mistakes + minibatchSize.successes + 1;

/**
 * GEPA (arXiv 2507.19457): reflect on a parent's mistakes, keep the child if it beats the parent on that minibatch, and
 * draw parents from a per-row Pareto front. The original spends nine calls in ten on validating every child in full.
 * Here the front is kept on a few rows, and only the closing race uses more.
 */
export function gepa({ patience = Infinity }: GepaOptions = {}): Optimizer {
  return async (search) => {
    const start = { prompt: search.best, origin: "original" };
    const root = { prompt: reflectable(search, search.best), origin: "instructions as a system message" };
    const forRace = Math.floor(search.callsLeft * raceShare);
    const frontRows = Math.min(search.validationRows, 48, Math.max(fewestRaceRows, Math.floor(search.callsLeft / 25)));
    if (sectionsToReflectOn(search, root.prompt).length === 0)
      return search.warn("gepa found no section that it may rewrite.");
    if (search.callsLeft < forRace + roundCost + 2 * frontRows)
      return search.warn("gepa had too few calls for one round.");

    const first = root.prompt === start.prompt || search.admit(root) ? root : start;
    const family: Member[] = [{ ...first, parents: [], scores: await search.validate(first, frontRows), gain: 0 }];
    const breed = createBreeder(search, family);
    let leader = family[0] as Member;
    // The count of rounds is a backstop: a round whose rows are all known, and all right, costs no call.
    for (let idle = 0, rounds = search.callsLeft; idle < patience && rounds > 0; idle++, rounds--) {
      if (search.callsLeft < forRace + roundCost + frontRows) break;
      const child = await breed(leader);
      const parent = child?.parents[0];
      if (!child || !parent) continue;
      const scores = await validateUnlessLosing(search, child, parent, frontRows);
      family.push({ ...child, scores, gain: estimateGain(parent, scores) });
      if (ranked(family)[0] === leader) continue;
      leader = ranked(family)[0] as Member;
      search.accept(leader);
      idle = -1;
    }
    if (family.length === 1) return;
    await search.challenge(
      [start, ...ranked(family).slice(0, 3)],
      Math.max(forRace, Math.min(search.callsLeft, forRace + roundCost + frontRows)),
    );
  };
}

type Child = Proposal & Pick<Member, "parents">;

/** Returns a function that makes one child: a merge where the front offers a new one, otherwise a reflection. */
function createBreeder(search: Search, family: readonly Member[]): (leader: Member) => Promise<Child | undefined> {
  const minibatches = createMinibatches(search);
  let turn = 0;
  let lastMerge = 0;
  const admitted = (prompt: Prompt | undefined, origin: string, parents: Member[]) =>
    prompt && search.admit({ prompt, origin }) ? { prompt, origin, parents } : undefined;

  return async (leader) => {
    if (family.length >= lastMerge + 3) {
      for (const other of paretoFront(family).keys()) {
        const merged = other.gain > 0 && admitted(merge(leader, other), "merge (gepa)", [leader, other]);
        if (!merged) continue;
        lastMerge = family.length;
        return merged;
      }
    }
    const parent = (search.random() < exploration && drawFromFront(family, search.random)) || leader;
    const minibatch = await minibatches.draw(parent.prompt);
    const sections = sectionsToReflectOn(search, parent.prompt);
    const section = sections[turn++ % sections.length];
    if (!section || minibatch.mistakes.length === 0) return undefined;
    const child = admitted(await reflect(search, parent.prompt, section, minibatch.mistakes), "reflection (gepa)", [
      parent,
    ]);
    return child && (await minibatches.passes(child.prompt, minibatch)) ? child : undefined;
  };
}

/** Scores a child on the front's rows, and stops early once it is three whole rows behind its parent. */
async function validateUnlessLosing(
  search: Search,
  child: Proposal,
  parent: Member,
  rows: number,
): Promise<Member["scores"]> {
  for (let upTo = fewestRaceRows; ; upTo += fewestRaceRows) {
    const scores = await search.validate(child, Math.min(upTo, rows));
    if (upTo >= rows || difference(scores, parent.scores).sum <= -3) return scores;
  }
}
