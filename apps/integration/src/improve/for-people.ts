import { type BlindTest, WhetstoneError } from "@x/core";
import type { DataSource, RunReport } from "@x/improve";
import { searchRows } from "@x/improve";
import { diffPrograms } from "@x/versioning";
import { type JudgingContext, loadInputs, startJudging, unlearntInputs } from "../judging/start.js";
import type { PromptSource } from "../sources.js";
import { type ImproveContext, limitsOf, setUp } from "./improve.js";
import { loadProgram } from "./load-program.js";
import type { ImproveOptions, ImproveResult } from "./options.js";
import { type Change, storeBaselines, storeCandidates } from "./versions.js";

export interface SearchForPeopleOptions extends ImproveOptions {
  /** Inputs without answers, or `executions:NAME`. All of `data` then goes to the search, and people judge these. */
  readonly inputs: DataSource;
}

export interface SearchedForPeople
  extends RunReport,
    Pick<ImproveResult, "name" | "version" | "baselineVersion" | "split" | "history" | "diff"> {
  /** Only the blind test can give another. */
  readonly verdict: "not-proven";
  /** Absent where the search found no candidate. */
  readonly blindTest?: BlindTest;
}

const needProof = [
  "holdout",
  "promote",
  "write",
  "proof",
  "failOn",
  "by",
  "candidateModel",
  "candidateBaseUrl",
] as const;

/** Searches on every row that has an answer, and leaves the proof to a blind test. */
export async function searchForPeople(
  context: ImproveContext & JudgingContext,
  sources: PromptSource | readonly PromptSource[],
  options: SearchForPeopleOptions,
): Promise<SearchedForPeople> {
  const parts = await loadProgram(context, sources, options);
  const [part] = parts;
  const field = needProof.find((name) => options[name]);
  if (field || parts.length > 1 || part.name === undefined) {
    const what = field ? "this option does nothing" : "there must be one prompt, and it needs a name";
    throw new WhetstoneError("INVALID_ARGUMENT", `Where people judge the proof, ${what}.`, {
      place: { field },
      hint: 'To ship the candidate, give --promote or --rollout to "whetstone judge".',
    });
  }
  const { run, setup, prompts } = await setUp(context, parts, options);
  const { task, seed, margin, onWarning } = options;
  const scorer = [options.scorer ?? Object.values(options.scorers ?? {})].flat().at(-1);
  const judging = {
    ...{ task, seed, margin, onWarning, data: options.inputs, model: part.model },
    // Only a scorer that is right or wrong about a whole answer says when two are the same.
    scorer: typeof scorer === "string" && /(^|\| )(exact|number|choice|fields)$/.test(scorer) ? scorer : undefined,
  };
  // Inputs that could prove nothing are refused before the search is paid for.
  unlearntInputs((await loadInputs(context, [part], { ...judging, onWarning: undefined })).rows, setup.rows);

  let changes: Change[] = [];
  const { found, train, validation } = await searchRows(run, prompts, {
    ...setup,
    ...(await limitsOf(context, run, parts, setup)),
    async onPlan() {
      changes = await storeBaselines(context.registry, parts);
    },
  });
  const seen = [...train, ...validation];
  const { baseline, candidate } = (await storeCandidates(context, run, changes, { found, seen }))[0] as Change;
  const refs = [`${baseline.name}@${baseline.id}`, `${baseline.name}@${candidate.id}`] as const;
  const isSame = baseline.id === candidate.id;
  if (isSame) run.warn("No candidate beat the prompt on the validation rows, so it stays as it is.");
  return {
    ...run.report(),
    verdict: "not-proven",
    blindTest: isSame ? undefined : await startJudging(context, refs, judging, seen),
    ...{ name: baseline.name, version: candidate.id, baselineVersion: baseline.id, history: found.history },
    split: { train: train.length, validation: validation.length, holdout: 0 },
    diff: diffPrograms(prompts, { [part.name]: found.prompt }),
  };
}
