import type { RunProgress, RunRecipe } from "@x/core";
import {
  type DocumentChange,
  hashOf,
  isWhetstoneError,
  messageOf,
  type RunCandidate,
  type RunPrompt,
  type StoredRun,
  shortHash,
  withoutAddress,
} from "@x/core";
import { confusionOf, harmText } from "@x/evaluator";
import { diffPrograms } from "@x/versioning";
import type { RunsContext } from "./context.js";
import type { Attempt, LiveRun, Subject } from "./hooks.js";
import { type Outcome, resultOf, scoresIn } from "./outcome.js";
import { ending, kinds, type RunRecord } from "./record.js";
import { writeRows } from "./rows.js";

export type Details = Pick<StoredRun, "warnings" | "diff" | "candidates" | "confusion" | "scores" | "error"> & {
  /** The feedback that the run drew on, for a run that scores its answers again. */
  readonly sources?: readonly string[];
};

/** A change to a run, and the documents to write with it. */
export interface Entry {
  readonly fields: Partial<RunRecord>;
  readonly documents: readonly DocumentChange[];
}

const longestDiff = { run: 2 ** 18, candidate: 4000 };
const cut = (diff: string, length: number) => (diff.length > length ? `${diff.slice(0, length)}\n[cut short]` : diff);

export const promptOf = ({ name, version }: Subject): RunPrompt => ({
  name,
  version: version?.id,
  number: version?.number,
});

/** Hears what a run does, and makes the entries that store it. */
export function createJournal(context: RunsContext, id: string) {
  let begun: { run: LiveRun; prompts: readonly Subject[] } | undefined;
  let progress: RunProgress | undefined;
  let history: readonly Attempt[] | undefined;

  let versions: readonly RunPrompt[] | undefined;
  let written: string | undefined;
  let recipe: RunRecipe | undefined;

  const sources = () => [...(begun?.run.sources?.() ?? [])];
  const candidateOf = ({ origin, calls, scoredAt = calls, score, rows, rejected, chosen }: Attempt): RunCandidate => ({
    origin,
    calls: scoredAt,
    score,
    rows,
    rejected,
    chosen,
  });
  const soFar = (): Details => ({
    warnings: begun?.run.report?.().warnings.map(withoutAddress) ?? [],
    candidates: history?.map(candidateOf),
  });
  const entry = (fields: Partial<RunRecord>, body: Details): Entry => ({
    fields: { progress, hasDetails: true, recipe, ...fields },
    documents: [{ kind: kinds.details, id, at: context.now(), body, sources: sources() }],
  });

  function comparisonDetails(outcome: Outcome): Partial<Details> {
    if ("results" in outcome) return { confusion: outcome.confusion };
    const [baseline, candidate] = begun?.prompts ?? [];
    const programOf = ({ prompt, beside }: Pick<Attempt, "prompt" | "beside">) => ({
      [baseline?.name ?? ""]: prompt,
      ...beside,
    });
    const start = history?.[0] ?? baseline;
    const diff = (to?: Pick<Attempt, "prompt" | "beside">) =>
      start && to && diffPrograms(programOf(start), programOf(to));
    const whole = outcome.diff ?? diff(candidate);
    const candidates = history?.map((each) => ({
      ...candidateOf(each),
      diff: cut(diff(each) ?? "", longestDiff.candidate) || undefined,
    }));
    return {
      diff: whole && cut(whole, longestDiff.run),
      candidates,
      confusion: confusionOf(outcome.pairs.map((pair) => pair.candidate)),
    };
  }

  return {
    begin(run: LiveRun, prompts: readonly Subject[]): void {
      begun = { run, prompts };
      recipe = run.recipe?.();
    },
    onProgress({ phase, done, cached, total }: RunProgress): void {
      progress = { phase, done, cached, total };
    },
    onHistory(latest: readonly Attempt[]): void {
      history = latest;
    },
    onVersions(stored: readonly RunPrompt[]): void {
      versions = stored;
    },
    /** The details are left out while they are as they were. */
    live(): Entry {
      if (!begun) return { fields: {}, documents: [] };
      const details = soFar();
      const before = written;
      written = hashOf(details);
      return written === before ? { fields: { progress }, documents: [] } : entry({}, details);
    },
    /** Also stores the rows. */
    async done(outcome: Outcome): Promise<Entry> {
      const improved = "history" in outcome ? outcome : undefined;
      const held = begun?.prompts.flatMap((subject) => subject.sources ?? []);
      const shown = improved ? sources() : (held ?? []);
      const rowPages = await writeRows(context, id, outcome, shown);
      const result = resultOf(outcome, improved !== undefined && improved.look === undefined);
      const prompts = versions && { prompts: versions };
      const chosen = history?.find((each) => each.chosen);
      if (recipe && chosen) recipe = { ...recipe, prompts: [...recipe.prompts, shortHash(chosen.prompt)] };
      const harm = "harmed" in outcome ? harmText(outcome) : "";
      const warnings = [outcome.doubt ?? "", harm, ...soFar().warnings].filter(Boolean);
      const details = {
        ...soFar(),
        warnings,
        scores: scoresIn(outcome),
        sources: shown,
        ...comparisonDetails(outcome),
      };
      return entry({ ...ending(context, "done"), error: undefined, result, rowPages, ...prompts }, details);
    },
    cancelled: (): Entry => entry(ending(context, "cancelled"), soFar()),
    /** A message can quote a row, so where feedback is involved it is kept with the details alone. */
    failed(thrown: unknown): Entry {
      const error = { code: isWhetstoneError(thrown) ? thrown.code : undefined, message: messageOf(thrown) };
      const listed =
        sources().length > 0 ? { ...error, message: `It failed with ${error.code ?? "an error"}.` } : error;
      return entry({ ...ending(context, "failed"), error: listed }, { ...soFar(), error });
    },
  };
}
