import { type Prompt, WhetstoneError } from "@x/core";
import { createRowRunner, type Row, type RowResult, requireScores } from "@x/evaluator";
import type { Run } from "./run.js";

const measuredRows = 4;

/** Runs rows for their answers alone, once each, with no scorer to pay for. */
export const answering = (run: Run, prompt: Prompt) =>
  createRowRunner(prompt, { ...run.running(), scorer: () => ({ score: 1 }), repeat: 1 });

/**
 * A plan needs the calls that a row takes, which a task in another process does not declare. This gives the run's task
 * the most that it makes on a few training rows, and returns the calls that those took. Cached answers count too, so
 * that a resumed run has the same plan.
 */
export async function measureCalls(run: Run, prompt: Prompt, train: readonly Row[]): Promise<number> {
  const { task, name = "", beside = {} } = run;
  if (!task?.isOpaque || task.calls !== undefined) return 0;
  const answer = answering(run, prompt);
  const answers = () => run.attempts.answered + run.report().cachedCalls;
  const [counts, results]: [number[], RowResult[]] = [[], []];
  for (const row of train.slice(0, measuredRows)) {
    const before = answers();
    results.push(...(await answer([row])));
    counts.push(answers() - before);
  }
  requireScores(results);
  const names = [name, ...Object.keys(beside)];
  if (!results.some(({ steps }) => steps?.some((step) => names.includes(step.prompt ?? "")))) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `On ${results.length} rows, the task used none of the prompts to improve.`,
      {
        hint: `It must call the row's baseUrl with the model "whetstone:${name}".`,
      },
    );
  }
  run.task = Object.assign(task.bind(undefined), task, { calls: Math.max(...counts) });
  return counts.reduce((sum, count) => sum + count, 0);
}
