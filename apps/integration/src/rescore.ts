import { definePrompt, type Model, WhetstoneError } from "@x/core";
import {
  answerRows,
  callsPerRow,
  compareEvaluations,
  createGates,
  linkCopies,
  type Row,
  rowsOf,
  summarize,
  type Task,
  tableOfRecords,
} from "@x/evaluator";
import type { RunKeeper } from "@x/runs";
import { answersFor, replayed } from "@x/runs";
import type { CompareResult } from "./compare-prompts.js";
import { type EvaluateOptions, type EvaluateResult, expectCalls, gated } from "./evaluate-prompt.js";
import { loadRows } from "./load-rows.js";
import { beginRun, type RunContext, startRun } from "./run.js";

export interface RescoreOptions extends Omit<EvaluateOptions, "data" | "model" | "task" | "repeat" | "maxSteps"> {
  /** Rows with corrected answers, which are matched to the stored ones by their input. Default: the rows as they were. */
  readonly data?: EvaluateOptions["data"];
  /** For a run that compared two prompts. */
  readonly margin?: number;
}

const prompt = definePrompt("The stored answer is replayed.");

function notCalled(): never {
  throw new Error("A stored answer needs no call.");
}

export async function rescore(
  context: RunContext & { readonly runs: Pick<RunKeeper, "direct" | "answers"> },
  id: string,
  options: RescoreOptions,
): Promise<EvaluateResult | CompareResult> {
  const stored = await context.runs.answers(id);
  const { recipe, prompts, result } = stored.run;
  if (!recipe) {
    throw new WhetstoneError(
      "NOT_FOUND",
      `Run ${id} is from a release that kept too little of each row to score it again.`,
      {
        hint: "Run it again: its answers are cached.",
      },
    );
  }
  if (!options.scorer && !options.scorers && !["exact", "assertions"].includes(Object.keys(recipe.scorers).join())) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Name the scorers to use.", {
      hint: `The run had ${Object.keys(recipe.scorers).join(", ")}.`,
    });
  }
  const comparing = stored.run.kind !== "evaluate";
  const { margin, by, data } = options;
  const gates = createGates(options.failOn ?? [], { comparing, margin });

  return context.runs.direct(comparing ? "compare" : "evaluate", options, async ({ hooks, ...given }) => {
    const model: Model = { id: stored.run.model, price: { input: 0, output: 0 }, generate: notCalled };
    const task: Task = Object.assign(() => notCalled(), { calls: 0, inputs: stored.variables });
    const judge = given.judge ?? (await context.models.model());
    const run = await startRun(context, { ...given, model, task, judge, repeat: recipe.repeat });
    await run.feedback.involve(stored.sources);

    const file = `run ${id}`;
    const table = tableOfRecords(
      stored.records.map((values, at) => ({ values, place: { file, row: at + 1 } })),
      file,
    );
    const loaded = await loadRows(run, data ?? table, { ...given, prompts: [], gated: gates.names });
    const answered = answersFor(loaded, rowsOf(table, { variables: stored.variables, answersOptional: true }), stored);
    if (answered.size === 0) throw new WhetstoneError("TOO_FEW_ROWS", `Run ${id} answered none of these rows.`);
    if (answered.size < loaded.length)
      run.warn(
        `Run ${id} has no answer for ${loaded.length - answered.size} of the ${loaded.length} rows, which are left out.`,
      );
    const rows = linkCopies([...answered.keys()]);
    const answersOf = new Map([...answered.values()].map((answers, at) => [rows[at], answers]));

    expectCalls(run, rows.length * callsPerRow(run) * (comparing ? 2 : 1), given);
    const subjects = prompts.map(({ name, version, number = 0 }) => ({
      prompt,
      name,
      sources: stored.sources,
      ...(version && { version: { id: version, number } }),
    }));
    await beginRun(hooks, run, subjects, {
      prompts: recipe.prompts,
      task: recipe.task,
      seed: recipe.seed,
      maxSteps: recipe.maxSteps,
      ...(!data && { data: recipe.data }),
    });
    const resultsOf = async (side: number) => {
      const replay = (row: Row, repeat: number) => {
        const answer = answersOf.get(row)?.[side];
        return replayed(answer?.repeats?.[repeat] ?? answer ?? {});
      };
      return { results: await answerRows(prompt, { ...run.running(), rows, replay }) };
    };

    const { scorer } = run;
    const first = await resultsOf(0);
    if (!comparing)
      return { ...gated(summarize(first.results, { scorer, by }), gates), ...run.report(), run: hooks.id };
    // The proof of an improvement was a look, and its interval stays as wide as that made it.
    const alpha = (1 - (result?.confidence ?? 0.95)) / 2;
    const comparison = compareEvaluations(first, await resultsOf(1), { alpha, margin, by, scorer });
    return {
      ...gated(comparison, gates),
      ...run.report(),
      run: hooks.id,
      candidateModel: result?.candidateModel ?? model.id,
    };
  });
}
