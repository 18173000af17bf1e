import {
  type Budget,
  hashOf,
  isWhetstoneError,
  type Model,
  messageOf,
  type Prompt,
  type Random,
  WhetstoneError,
  withBudget,
} from "@x/core";
import {
  createRowRunner,
  meanScore,
  type Row,
  type RowResult,
  type RowRunner,
  type RunOptions,
  requireScores,
} from "@x/evaluator";
import { createGuard, type GuardOptions } from "./guard.js";
import { race } from "./race.js";
import type { Candidate, Proposal, Search } from "./search.js";

export interface SearchOptions extends RunOptions, GuardOptions {
  readonly budget: Budget;
  readonly rewriter: Model;
  readonly retrieverIds: readonly string[];
  readonly random: Random;
}

export interface SearchState {
  readonly search: Search;
  readonly warnings: string[];
  history(): Candidate[];
}

interface Entry extends Proposal {
  readonly calls: number;
  readonly rejected?: string;
  /** Results on a prefix of the validation rows. */
  validated: readonly RowResult[];
}

/** A race tells nothing about a contestant on fewer rows than this. */
export const fewestRaceRows = 8;

export function createSearch(options: SearchOptions): SearchState {
  const { original, train, validation, budget, random, signal } = options;
  const model = withBudget(options.model, budget);
  const rewriter = withBudget(options.rewriter, budget);
  const objection = createGuard(options);
  const entries = new Map<string, Entry>();
  const runs = new Map<string, { runner: RowRunner; results: Map<Row, RowResult> }>();
  const warnings: string[] = [];
  const ids = new WeakMap<Prompt, string>();
  let questions = 0;

  function idOf(prompt: Prompt): string {
    const id = ids.get(prompt) ?? hashOf(prompt);
    ids.set(prompt, id);
    return id;
  }

  function enter(proposal: Proposal): Entry {
    const { prompt, origin } = proposal;
    const entry = entries.get(idOf(prompt)) ?? {
      prompt,
      origin,
      calls: budget.spent.calls,
      rejected: prompt === original ? undefined : objection(prompt),
      validated: [],
    };
    entries.set(idOf(prompt), entry);
    return entry;
  }

  function admitted(proposal: Proposal): Entry {
    const entry = enter(proposal);
    if (entry.rejected) throw new WhetstoneError("INVALID_PROMPT", `A candidate was used although ${entry.rejected}.`);
    return entry;
  }

  async function run(prompt: Prompt, rows: readonly Row[]): Promise<RowResult[]> {
    const known = runs.get(idOf(prompt)) ?? {
      runner: createRowRunner(prompt, { ...options, model }),
      results: new Map(),
    };
    runs.set(idOf(prompt), known);
    for (const result of await known.runner(rows.filter((row) => !known.results.has(row))))
      known.results.set(result.row, result);
    return rows.map((row) => known.results.get(row) as RowResult);
  }

  async function validate(entry: Entry, rows: number): Promise<RowResult[]> {
    const results = await run(entry.prompt, validation.slice(0, rows));
    // If the user's own prompt cannot be run at all, no candidate can be judged against it.
    if (entry.prompt === original && rows >= Math.min(fewestRaceRows, validation.length)) requireScores(results);
    if (rows > entry.validated.length) entry.validated = results;
    return results;
  }

  let best = enter({ prompt: original, origin: "original" });
  const search: Search = {
    train,
    random,
    run,
    validationRows: validation.length,
    retrievers: options.retrieverIds,
    get best() {
      return best.prompt;
    },
    get callsLeft() {
      return budget.remaining.calls;
    },
    async ask(messages, settings) {
      try {
        return (await rewriter.generate({ messages, settings, sample: questions++ }, { signal })).text;
      } catch (error) {
        if (!isWhetstoneError(error, "MODEL_FAILED", "MODEL_TIMEOUT")) throw error;
        warnings.push(`A request for a new prompt failed: ${messageOf(error)}`);
        return undefined;
      }
    },
    async validate(proposal, rows) {
      return (await validate(admitted(proposal), rows)).map((result) => result.score);
    },
    accept(proposal) {
      best = admitted(proposal);
    },
    warn(warning) {
      if (!warnings.includes(warning)) warnings.push(warning);
    },
    admit(proposal) {
      const isNew = !entries.has(idOf(proposal.prompt));
      return !enter(proposal).rejected && isNew;
    },
    async challenge(proposals, allowed = Infinity) {
      const calls = Math.min(allowed, budget.remaining.calls);
      const field = new Set([best, ...proposals.map(enter).filter((entry) => !entry.rejected)]);
      const affordable = Math.max(2, Math.floor(calls / Math.min(fewestRaceRows, validation.length)));
      const crown = (entry: Entry) => {
        best = entry;
      };
      best = await race([...field].slice(0, affordable), {
        calls,
        rows: validation.length,
        known: (entry) => entry.validated.length,
        score: async (entry, rows) => (await validate(entry, rows)).map((result) => result.score),
        onLead: crown,
      });
    },
  };
  const history = () =>
    [...entries.values()].map(({ validated, ...entry }) => ({
      ...entry,
      score: meanScore(validated),
      rows: validated.length,
    }));
  return { search, warnings, history };
}
