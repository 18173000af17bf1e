import { type Model, WhetstoneError } from "@x/core";
import type { RowResult } from "@x/evaluator";
import {
  answerRows,
  askAgain,
  type Contender,
  callsPerRow,
  checkComparison,
  compareEvaluations,
  createGates,
  type Grid,
  isOnVerdict,
  linkCopies,
  rankCells,
  summarize,
  type Table,
  type Task,
  usualMargin,
} from "@x/evaluator";
import { type DataSource, type RunReport, warnOfCopies } from "@x/improve";
import type { ModelSource } from "@x/models";
import type { RunKeeper } from "@x/runs";
import { type CompareOptions, unseenRows } from "./compare-prompts.js";
import { type EvaluateContext, expectCalls, warnOfSeenRows } from "./evaluate-prompt.js";
import { loadRows } from "./load-rows.js";
import { beginRun, startRun } from "./run.js";
import { loadPrompt, nameOf, type PromptSource } from "./sources.js";

export interface GridOptions extends Omit<CompareOptions, "candidateModel" | "candidateBaseUrl"> {
  /** The first is also the default judge, for all of them. Default: `model`. */
  readonly models?: readonly ModelSource[];
  /** The loss of score that `noWorse` allows. Default: 0.05. */
  readonly margin?: number;
  /** Checks the input and counts the calls, and gives no cells. */
  readonly dryRun?: boolean;
}

export interface GridResult extends Grid<Contender & { readonly run: string }>, RunReport {
  /** The most calls that it could need. */
  readonly plannedCalls: number;
}

export type GridContext = EvaluateContext & { readonly runs: Pick<RunKeeper, "direct"> };

/** One prompt on one model, with the names to show for them. */
export interface Entry {
  readonly source: PromptSource;
  readonly prompt: string;
  readonly model: Model;
  readonly modelName?: string;
  readonly task?: Task;
}

export async function compareAll(
  context: GridContext,
  sources: readonly PromptSource[],
  options: GridOptions,
): Promise<GridResult> {
  const models = await Promise.all((options.models ?? [options.model]).map((each) => context.models.model(each)));
  const entries = sources.flatMap((source, at) => {
    const prompt = typeof source === "string" ? source : "file" in source ? source.file : `prompt ${at + 1}`;
    return models.map((model) => ({ source, prompt, model }));
  });
  return runGrid(context, entries, options);
}

/** Evaluates each entry on the same rows, with one judge and one budget, and stores each as a run of its own. */
export async function runGrid(
  context: GridContext,
  entries: readonly Entry[],
  options: Omit<GridOptions, "data"> & { readonly data: DataSource | Table },
): Promise<GridResult> {
  const { failOn = [], by, keep, margin = usualMargin } = options;
  const [first] = entries;
  if (!first) throw new WhetstoneError("INVALID_ARGUMENT", "Give at least one prompt and one model.");
  const ownGates = createGates(
    failOn.filter((condition) => !isOnVerdict(condition)),
    { comparing: false },
  );
  const againstFirst = createGates(failOn.filter(isOnVerdict), { comparing: entries.length > 1, margin });
  const cells = await Promise.all(
    entries.map(async (entry) => ({
      ...entry,
      loaded: await loadPrompt(context, entry.source, async () => entry.model.id),
    })),
  );
  const loaded = cells.map((cell) => cell.loaded);

  const name = options.task && loaded[0] && (await nameOf(first.source, loaded[0]));
  const run = await startRun(context, { ...options, name, model: first.model, task: first.task ?? options.task });
  const binding = {
    ...options,
    prompts: loaded.map(({ prompt }) => prompt),
    gated: [...ownGates.names, ...againstFirst.names],
  };
  const all = linkCopies(await loadRows(run, options.data, binding));
  warnOfCopies(all, run.warn);
  const rows = cells.length > 1 ? await unseenRows(context, run, loaded, all) : all;
  if (cells.length === 1 && loaded[0]) await warnOfSeenRows(context, run, loaded[0], rows);
  checkComparison({ margin, by }, rows);
  const sides = cells.map((cell) => ({
    ...cell,
    running: { ...run.running(cell.model), task: cell.task ?? run.task, rows },
    spent: { calls: 0, tokens: 0, cost: 0 as number | null },
  }));
  const plannedCalls = sides.reduce(
    (sum, { running, loaded }) => sum + rows.length * callsPerRow(running, loaded.prompt),
    0,
  );
  expectCalls(run, plannedCalls, options);
  if (options.dryRun) return { cells: [], margin, plannedCalls, ...run.report() };

  type Side = (typeof sides)[number];
  /** Adds what `work` spends to the side's own account. */
  async function charged<T>({ spent }: Side, work: () => Promise<T>): Promise<T> {
    const before = run.report();
    const result = await work();
    const after = run.report();
    const cost = after.cost === null || spent.cost === null ? null : spent.cost + after.cost - (before.cost ?? 0);
    Object.assign(spent, {
      calls: spent.calls + after.calls - before.calls,
      tokens: spent.tokens + after.tokens - before.tokens,
      cost,
    });
    return result;
  }
  const answers = await run.onCurrentModels(async () => {
    const results: RowResult[][] = [];
    for (const side of sides) results.push(await charged(side, () => answerRows(side.loaded.prompt, side.running)));
    for (const [at, side] of sides.length > 1 ? sides.entries() : []) {
      const [own = [], next = []] = [results[at], results[(at + 1) % sides.length]];
      results[at] = await charged(side, () => askAgain(side.loaded.prompt, own, next, side.running));
    }
    return results;
  });

  const { scorer } = run;
  const contenders = [];
  for (const [at, side] of sides.entries()) {
    const evaluation = summarize(answers[at] ?? [], { scorer, by: [by].flat()[0] });
    const model = side.modelName ?? side.model.id;
    const stored = await context.runs.direct("evaluate", {}, async ({ hooks }) => {
      const own = {
        ...run,
        model: { ...side.model, id: model },
        task: side.running.task,
        report: () => ({ ...run.report(), ...side.spent }),
      };
      await beginRun(hooks, own, [side.loaded]);
      return { ...evaluation, run: hooks.id };
    });
    // Each later cell is tested against the first, so they share the risk of a false alarm.
    const against = { alpha: 0.025 / (sides.length - 1), margin, by, keep, scorer };
    const verdicts =
      at > 0 && failOn.some(isOnVerdict)
        ? againstFirst(compareEvaluations({ results: answers[0] ?? [] }, evaluation, against))
        : [];
    contenders.push({ prompt: side.prompt, model, ...stored, gates: [...ownGates(evaluation), ...verdicts] });
  }
  const { cells: ranked } = rankCells(contenders, { margin, by, keep, scorer });
  return {
    cells: ranked,
    margin,
    plannedCalls,
    ...run.report(),
    model: [...new Set(ranked.map(({ model }) => model))].join(", "),
  };
}
