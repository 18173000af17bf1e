import {
  type DocumentChange,
  hashOf,
  isWhetstoneError,
  messageOf,
  type Prompt,
  type RunCandidate,
  type RunPrompt,
  type StoredRun,
} from "@x/core";
import { confusionOf, harmText } from "@x/evaluator";
import type { Candidate } from "@x/optimizer";
import { diffPrompts } from "@x/versioning";
import type { Context } from "../context.js";
import { heldIn } from "../feedback/held-examples.js";
import type { ImproveResult } from "../improve/options.js";
import type { Progress, Run } from "../run.js";
import type { LoadedPrompt } from "../sources.js";
import { withoutAddress } from "../without-address.js";
import { type Outcome, resultOf } from "./outcome.js";
import { ending, kinds, type RunRecord } from "./record.js";
import { writeRows } from "./rows.js";

export type Details = Pick<StoredRun, "warnings" | "diff" | "candidates" | "confusion" | "error">;

/** A change to a run, and the documents to write with it. */
export interface Entry {
  readonly fields: Partial<RunRecord>;
  readonly documents: readonly DocumentChange[];
}

const longestDiff = { run: 2 ** 18, candidate: 4000 };
const cut = (diff: string, length: number) => (diff.length > length ? `${diff.slice(0, length)}\n[cut short]` : diff);

export const promptOf = ({ name, version }: LoadedPrompt): RunPrompt => ({
  name,
  version: version?.id,
  number: version?.number,
});

/** Hears what a run does, and makes the entries that store it. */
export function createJournal(context: Context, id: string) {
  let begun: { run: Run; prompts: readonly LoadedPrompt[] } | undefined;
  let progress: Progress | undefined;
  let history: readonly Candidate[] | undefined;
  let chosen: Prompt | undefined;
  let written: string | undefined;

  const sources = () => [...(begun?.run.feedback.ids ?? [])];
  const candidateOf = ({
    prompt,
    origin,
    calls,
    scoredAt = calls,
    score,
    rows,
    rejected,
  }: Candidate): RunCandidate => ({
    origin,
    calls: scoredAt,
    score,
    rows,
    rejected,
    chosen: prompt === chosen || undefined,
  });
  const soFar = (): Details => ({
    warnings: begun?.run.report().warnings.map(withoutAddress) ?? [],
    candidates: history?.map(candidateOf),
  });
  const entry = (fields: Partial<RunRecord>, body: Details): Entry => ({
    fields: { progress, hasDetails: true, ...fields },
    documents: [{ kind: kinds.details, id, at: context.now(), body, sources: sources() }],
  });

  async function comparisonDetails(outcome: Outcome): Promise<Partial<Details>> {
    const [baseline, candidate = chosen] = begun?.prompts.map(({ prompt }) => prompt) ?? [];
    if ("results" in outcome) return { confusion: outcome.confusion };
    const diff = async (to: Prompt | undefined, length: number) =>
      baseline && to && cut(await diffPrompts(baseline, to), length);
    const candidates = history?.map(async (each) => ({
      ...candidateOf(each),
      diff: (await diff(each.prompt, longestDiff.candidate)) || undefined,
    }));
    return {
      diff: await diff(candidate, longestDiff.run),
      candidates: candidates && (await Promise.all(candidates)),
      confusion: confusionOf(outcome.pairs.map((pair) => pair.candidate)),
    };
  }

  return {
    begin(run: Run, prompts: readonly LoadedPrompt[]): void {
      begun = { run, prompts };
    },
    onProgress({ phase, done, cached, total }: Progress): void {
      progress = { phase, done, cached, total };
    },
    onHistory(latest: readonly Candidate[], winner?: Prompt): void {
      [history, chosen] = [latest, winner];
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
    async done(outcome: Outcome | ImproveResult): Promise<Entry> {
      const improved = "history" in outcome ? outcome : undefined;
      const held = begun?.prompts.flatMap(({ prompt }) => heldIn(prompt).held.map(({ feedbackId }) => feedbackId));
      const rowPages = await writeRows(context, id, outcome, improved ? sources() : (held ?? []));
      const result = resultOf(outcome, improved !== undefined && improved.look === undefined);
      const prompts = improved && { prompts: await versionsOf(context, improved) };
      const harm = "harmed" in outcome ? harmText(outcome) : "";
      const warnings = [outcome.doubt ?? "", harm, ...soFar().warnings].filter(Boolean);
      const details = { ...soFar(), warnings, ...(await comparisonDetails(outcome)) };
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

function versionsOf({ registry }: Context, { name, baselineVersion, version }: ImproveResult): Promise<RunPrompt[]> {
  const one = async (id: string) => ({ name, version: id, number: (await registry.get(`${name}@${id}`)).number });
  return Promise.all([baselineVersion, version].map(one));
}
