import type { Prompt } from "@x/core";
import {
  type Budget,
  failureIn,
  isWhetstoneError,
  type Model,
  messageOf,
  type Random,
  WhetstoneError,
  withBudget,
} from "@x/core";
import type { Row } from "@x/evaluator";
import { callsPerRow, causeOf, type RowResult, type RunOptions, requireScores } from "@x/evaluator";
import { mean } from "@x/stats";
import { createGuard, type GuardOptions } from "./guard.js";
import { seemsLower } from "./kept-scores.js";
import { promptsOf } from "./program.js";
import { race } from "./race.js";
import type { Candidate, Proposal, Search, Subject } from "./search.js";
import { createTrials, keyOf } from "./trials.js";

export interface SearchOptions extends RunOptions, Omit<GuardOptions, "maxLength"> {
  maxLengthOf(original: Prompt): number;
  readonly fixedSchemas?: boolean;
  readonly budget: Budget;
  readonly rewriter: Model;
  readonly retrieverIds: readonly string[];
  readonly random: Random;
  readonly maxCallsPerRow?: number;
  readonly target?: number;
  readonly patience?: number;
  readonly keep?: readonly string[];
  readonly holdsAnswers?: boolean;
  readonly onHistory?: (history: readonly Candidate[]) => void;
}

export interface SearchState {
  readonly search: Search;
  readonly warnings: string[];
  /** @param isFinal Marks the best as chosen. */
  history(isFinal?: boolean): Candidate[];
  reachedTarget(): boolean;
  /** A warning about the rows that the search could not score, if there were any. */
  failures(): string | undefined;
}

interface Entry extends Proposal {
  readonly calls: number;
  readonly rejected?: string;
  /** Results on a prefix of the validation rows. */
  validated: readonly RowResult[];
  scoredAt?: number;
}

/** A race tells nothing about a contestant on fewer rows than this. */
export const fewestRaceRows = 8;
/** A score on fewer rows than this may have reached the target by luck. */
export const targetRows = 30;

export function createSearch(options: SearchOptions): SearchState {
  const { original, train, validation, budget, random, signal, target = Infinity, patience = Infinity } = options;
  const { run, failures } = createTrials(options);
  const rowCost = ({ prompt }: Proposal) => callsPerRow(options, prompt);
  const rewriter = withBudget(options.rewriter, budget);
  const { name, task } = options;
  const isProgram = name !== undefined && (task?.isOpaque || Object.keys(options.beside ?? {}).length > 0);
  const start = { prompt: original, beside: isProgram ? { ...options.beside } : undefined };
  const guards = promptsOf({}, start).map(([, own]) => {
    const guard = createGuard({ original: own, train, validation, maxLength: options.maxLengthOf(own) });
    return (prompt: Prompt) => (prompt === own ? undefined : guard(prompt));
  });
  const objection = (subject: Subject) =>
    promptsOf({}, subject)
      .map(([, prompt], at) => guards[at]?.(prompt))
      .find(Boolean);
  /** Nothing is entered before the original, which names its own. */
  const whole = ({ prompt, beside }: Subject): Subject => ({
    prompt,
    beside: start.beside && { ...start.beside, ...(beside ?? best.beside) },
  });
  const entries = new Map<string, Entry>();
  const latest = new Map<Row, RowResult>();
  const warnings: string[] = [];
  let questions = 0;

  function enter(proposal: Proposal): Entry {
    const subject = whole(proposal);
    const isDear = rowCost(proposal) > (options.maxCallsPerRow ?? Infinity);
    const entry = entries.get(keyOf(subject)) ?? {
      ...subject,
      origin: proposal.origin,
      calls: budget.spent.calls,
      rejected: isDear && entries.size > 0 ? "it takes too many calls a row" : objection(subject),
      validated: [],
    };
    entries.set(keyOf(subject), entry);
    return entry;
  }

  function admitted(proposal: Proposal): Entry {
    const entry = enter(proposal);
    if (entry.rejected) throw new WhetstoneError("INVALID_PROMPT", `A candidate was used although ${entry.rejected}.`);
    return entry;
  }

  async function validate(entry: Entry, rows: number): Promise<(number | undefined)[]> {
    const results = await run(entry, validation.slice(0, rows));
    // If the user's own prompt cannot be run at all, no candidate can be judged against it.
    if (entry === first && rows >= Math.min(fewestRaceRows, validation.length))
      requireScores(results, ["rejected", "cut-off"]);
    if (results.length > entry.validated.length) {
      entry.validated = results;
      entry.scoredAt = budget.spent.calls;
      options.onHistory?.(history());
    }
    const lowered = options.keep?.find((name) => seemsLower(name, first.validated, results));
    if (lowered) search.warn(`Some candidates lowered the score "${lowered}", and were passed over.`);
    return results.map((result) => (lowered ? 0 : searchScore(result)));
  }

  const first = enter({ ...start, origin: "original" });
  let best = first;
  /** How many candidates had been made when `best` last changed. */
  let madeAtLastGain = 1;

  function crown(entry: Entry): void {
    if (entry !== best) madeAtLastGain = entries.size;
    best = entry;
  }

  function reachedTarget(): boolean {
    return (
      best.validated.length >= Math.min(targetRows, validation.length) && (meanScore(best.validated) ?? 0) >= target
    );
  }

  const search: Search = {
    train,
    random,
    async run(prompt, rows, beside) {
      const results = await run(whole({ prompt, beside }), rows);
      for (const result of results) latest.set(result.row, result);
      return results;
    },
    get results() {
      return [...latest.values()];
    },
    target: options.target,
    holdsAnswers: options.holdsAnswers ?? options.model.holdsAnswers,
    validationRows: validation.length,
    retrievers: options.retrieverIds,
    fixedSchemas: options.fixedSchemas,
    get program() {
      return isProgram ? { name, beside: best.beside ?? {} } : undefined;
    },
    get best() {
      return best.prompt;
    },
    get callsLeft() {
      return reachedTarget() || entries.size - madeAtLastGain >= patience
        ? 0
        : Math.floor(budget.remaining.calls / rowCost(best));
    },
    async ask(messages, settings) {
      try {
        const request = { messages, settings, wholeReply: true, sample: questions++ };
        const reply = await rewriter.generate(request, { signal });
        const isCut = reply.finishReason === "length";
        if (!isCut && !failureIn(reply)) return reply.text;
        const fate = isCut ? "cut off at its limit of tokens" : "refusals, or were filtered";
        search.warn(`Replies of the rewriting model were ${fate}, and were not used.`);
        return undefined;
      } catch (error) {
        if (!isWhetstoneError(error, "MODEL_FAILED", "MODEL_TIMEOUT")) throw error;
        search.warn(`A request for a new prompt failed: ${messageOf(error)}`);
        return undefined;
      }
    },
    validate: async (proposal, rows) => validate(admitted(proposal), rows),
    accept(proposal) {
      crown(admitted(proposal));
    },
    warn(warning) {
      if (!warnings.includes(warning)) warnings.push(warning);
    },
    allows: (prompt) => !objection(whole({ prompt })),
    admit(proposal) {
      const isNew = !entries.has(keyOf(whole(proposal)));
      return !enter(proposal).rejected && isNew;
    },
    async challenge(proposals, allowed = Infinity) {
      const calls = Math.min(allowed, search.callsLeft);
      const field = new Set([best, ...proposals.map(enter).filter((entry) => !entry.rejected)]);
      // `calls` counts rows of the best prompt, and a row of another strategy may cost several of those.
      const unit = rowCost(best);
      const price = (entry: Entry) => (unit === 0 ? 1 : rowCost(entry) / unit);
      let left = calls;
      const affordable = [...field].filter((entry, at) => {
        left -= price(entry) * Math.min(fewestRaceRows, validation.length);
        return at < 2 || left >= 0;
      });
      const winner = await race(affordable, {
        calls,
        price,
        rows: validation.length,
        known: (entry) => entry.validated.length,
        score: validate,
        onLead: crown,
      });
      crown(winner);
    },
  };
  const history = (isFinal = false): Candidate[] =>
    [...entries.values()].map((each) => {
      const { validated, beside, ...entry } = each;
      const marks = { ...(beside && { beside }), ...(isFinal && each === best && { chosen: true as const }) };
      return { ...entry, score: meanScore(validated), rows: validated.length, ...marks };
    });
  return { search, warnings, history, reachedTarget, failures };
}

/** A task that throws is often choking on the model's reply, so a candidate must gain nothing by losing that row. */
function searchScore(result: RowResult): number | undefined {
  return causeOf(result) === "task" ? 0 : result.score;
}

/** Of the results that have a score. */
function meanScore(results: readonly RowResult[]): number | undefined {
  const scores = results.flatMap((result) => searchScore(result) ?? []);
  return scores.length > 0 ? mean(scores) : undefined;
}
