import { fewestRaceRows, targetRows } from "../../create-search.js";
import type { Optimizer, Search, Subject } from "../../search.js";
import { reflectable } from "../reflect.js";
import type { Component } from "./components.js";
import { componentsOf, createChooser } from "./components.js";
import { drawFromFront, lineage, type Member, paretoFront, ranked } from "./family.js";
import { merge } from "./merge.js";
import { createMinibatches, smallestRound } from "./minibatch.js";

export interface GepaOptions {
  /** Stops after this many rounds in a row in which no child was kept, and one more for each further component. Default: it goes on while calls last. */
  readonly patience?: number;
  /** The same, until a first child is kept. Default: `patience`. */
  readonly firstPatience?: number;
}

/** The share of the calls that is kept for the closing race. */
const raceShare = 0.15;
/** After this many rounds in a row without a child, the line of descent is taken to be stuck. */
const stuckAfter = 3;

/**
 * GEPA (arXiv 2507.19457): reflect on a parent's mistakes, keep the child if it beats the parent on that minibatch, and
 * draw parents from a per-row Pareto front. The original spends nine calls in ten on validating every child. Here a
 * kept child is the next parent, and validation rows are spent only when that line is stuck, and in a closing race.
 */
export function gepa({ patience = Infinity, firstPatience = patience }: GepaOptions = {}): Optimizer {
  return async (search) => {
    const start = { prompt: search.best, beside: search.program?.beside, origin: "original" };
    const root = search.program
      ? start
      : { prompt: reflectable(search, search.best), origin: "instructions as a system message" };
    const forRace = Math.max(2 * fewestRaceRows, Math.floor(search.callsLeft * raceShare));
    const frontRows = Math.min(search.validationRows, 48, Math.max(fewestRaceRows, Math.floor(search.callsLeft / 25)));
    const spare = () => search.callsLeft - forRace;
    const components = componentsOf(search, root).length;
    if (components === 0) return search.warn("gepa found no section that it may rewrite.");
    if (spare() < 2 * smallestRound) return search.warn("gepa had too few calls for two rounds.");

    const first = root.prompt === start.prompt || search.admit(root) ? root : start;
    let parent: Member = { ...first, parents: [], scores: [] };
    const family = [parent];
    const breed = createBreeder(search, spare);

    /** Puts the latest child on the front, then goes on from a merge of two members or from one drawn by lot. */
    async function consultFront(): Promise<Member> {
      parent.scores = await search.validate(parent, frontRows);
      const [leader = parent] = ranked(family);
      search.accept(leader);
      for (const other of paretoFront(family).keys()) {
        const prompt = merge(leader, other);
        const merged = admitted(search, prompt && { prompt, beside: leader.beside }, "merge (gepa)", [leader, other]);
        if (!merged) continue;
        merged.scores = await search.validate(merged, frontRows);
        family.push(merged);
        return ranked(family)[0] ?? leader;
      }
      return drawFromFront(family, search.random) ?? leader;
    }

    // The count of rounds is a backstop: a round whose rows are all known, and all right, costs no call.
    for (
      let idle = 0, rounds = spare();
      idle < (family.length > 1 ? patience : firstPatience) + components - 1 && rounds > 0 && spare() >= smallestRound;
      rounds--
    ) {
      const child = await breed(parent);
      if (child) {
        parent = child;
        family.push(child);
        search.accept(child);
        if (search.target !== undefined && spare() >= targetRows) await search.validate(child, targetRows);
      }
      idle = child ? 0 : idle + 1;
      if (idle > 0 && idle % stuckAfter === 0 && family.length > 1 && spare() >= 2 * frontRows + smallestRound)
        parent = await consultFront();
    }
    if (family.length === 1) return;
    const finalists = [...new Set([...ranked(family).slice(0, 2), ...lineage(parent).slice(0, 2)])];
    await search.challenge([start, ...finalists], Math.min(search.callsLeft, forRace + smallestRound));
  };
}

function admitted(search: Search, subject: Subject | undefined, origin: string, parents: Member[]): Member | undefined {
  return subject && search.admit({ ...subject, origin }) ? { ...subject, origin, parents, scores: [] } : undefined;
}

/** Returns a function that plays one round, and gives the child if it passed its minibatch. */
function createBreeder(search: Search, spare: () => number): (parent: Member) => Promise<Member | undefined> {
  const minibatches = createMinibatches(search);
  const chooser = createChooser();
  return async (parent) => {
    const minibatch = await minibatches.draw(parent, spare());
    // A prompt cannot be at fault on a row that never reached it.
    const mistakesOf = ({ step }: Component) =>
      minibatch.mistakes.filter(({ steps }) => step === undefined || steps?.some(({ prompt }) => prompt === step));
    const component = chooser.choose(componentsOf(search, parent).filter((each) => mistakesOf(each).length > 0));
    if (!component) return undefined;
    const origin = `reflection${component.title && ` on ${component.title}`} (gepa)`;
    const child = admitted(search, await component.rewrite(mistakesOf(component)), origin, [parent]);
    const hasPassed = child !== undefined && (await minibatches.passes(child, minibatch));
    chooser.note(component, hasPassed);
    return hasPassed ? child : undefined;
  };
}
