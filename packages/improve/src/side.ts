import { hashOf, type Model, type Prompt, WhetstoneError } from "@x/core";
import type { RunOptions } from "@x/evaluator";
import type { Candidate } from "./options.js";
import type { Run } from "./run.js";

/** The baseline or the candidate: its first prompt, a program's others, and its model where that is not the run's. */
export interface Side {
  readonly prompt: Prompt;
  readonly beside?: Readonly<Record<string, Prompt>>;
  readonly model?: Model;
}

export const runningFor = (run: Run, { beside, model }: Side): RunOptions => ({ ...run.running(model), beside });

export const hasSamePrompts = (a: Side, b: Side) =>
  hashOf([a.prompt, a.beside ?? {}]) === hashOf([b.prompt, b.beside ?? {}]);

/** Tells the run the names of its prompts, and returns them as a side. */
export function baselineOf(run: Run, prompts: Candidate["prompts"]): Side & { readonly name: string } {
  const [first, ...others] = Object.entries(prompts);
  if (!first || (others.length > 0 && !run.task)) {
    const problem = first
      ? "Several prompts are improved together only as the parts of a task."
      : "There is no prompt.";
    throw new WhetstoneError("INVALID_ARGUMENT", problem, {
      place: { field: "prompts" },
      hint: "Give one prompt, or the task that uses them all with --task or --task-command.",
    });
  }
  run.name = first[0];
  run.beside = others.length > 0 ? Object.fromEntries(others) : undefined;
  return { name: first[0], prompt: first[1], beside: run.beside };
}
