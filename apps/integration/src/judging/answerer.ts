import { type BlindSide, type BlindTest, WhetstoneError } from "@x/core";
import { scorerNamed } from "@x/evaluator";
import { answererOf } from "@x/judging";
import type { ModelSource } from "@x/models";
import { type DataRunOptions, startRun } from "../run.js";
import { loadPrompt } from "../sources.js";
import { type JudgingContext, type StartJudgingOptions, serverOf, taskOf } from "./start.js";

export type AnswererOptions = Pick<StartJudgingOptions, "model" | "candidateModel" | "task" | "judge"> &
  Pick<DataRunOptions, "budget" | "signal" | "onProgress" | "onWarning">;

/** Sets up a test's two prompts as they were at its start. Its inputs never go to another model or server. */
export async function answererFor(context: JudgingContext, test: BlindTest, options: AnswererOptions) {
  const { models, calls } = context;
  const { servers, task, scorer, seed, isPrivate, rubric } = await context.judging.setupOf(test.id);
  const refuse = (problem: string, hint: string) => new WhetstoneError("FORBIDDEN", problem, { hint });

  async function sideOf({ name, version, model: id }: BlindSide, server?: string, given?: ModelSource) {
    const source = given ?? (await models.allowed(id));
    const model = source === undefined ? undefined : await models.model(source);
    if (model?.id !== id || serverOf(model) !== server) {
      throw refuse(
        `This test runs on ${id}, and ${model?.id === id ? "began on another server than this one" : "that model was not named here"}.`,
        "Give the model and the base URL that it began with.",
      );
    }
    return { source, model, prompt: (await loadPrompt(context, `${name}@${version}`, async () => id)).prompt };
  }
  const baseline = await sideOf(test.baseline, servers[0], options.model);
  const isShared = test.baseline.model === test.candidate.model;
  const candidate = await sideOf(
    test.candidate,
    servers[1],
    options.candidateModel ?? (isShared ? baseline.source : undefined),
  );
  const run = await startRun(context, {
    ...options,
    seed,
    isPrivate,
    model: baseline.source,
    name: test.baseline.name,
  });
  if (taskOf(run) !== task) {
    throw refuse(
      `This test runs ${task ? "a task" : "no task"}.`,
      `Go on with "whetstone judge ${test.id}", and the same --task as at its start.`,
    );
  }
  if (test.judgedBy !== undefined && test.judgedBy !== run.judge.id)
    throw refuse(`This test is judged by ${test.judgedBy}.`, "Name that model with --judge-model.");
  await run.feedback.admitPrompts([baseline.prompt, candidate.prompt]);
  const concurrency = Math.min(calls.concurrency ?? 8, baseline.model.concurrency ?? Infinity);
  const runningOf = ({ prompt, model }: typeof baseline) => [prompt, { ...run.running(model), concurrency }] as const;
  const same = scorer === undefined ? undefined : await scorerNamed(scorer, { noFiles: true });
  const answerer = {
    ...answererOf(runningOf(baseline), runningOf(candidate), same, run.warn),
    quoted: [...run.feedback.ids],
  };
  return { run, rubric, answerer };
}
