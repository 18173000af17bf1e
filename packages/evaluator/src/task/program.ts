import { type Model, type Prompt, WhetstoneError } from "@x/core";
import { createRunner, type Runner, type RunnerOptions } from "@x/runner";
import type { RowResult } from "../row-result.js";

/** What a task can ask for by name. A task with several prompts is a program. */
export interface ProgramOptions {
  /** The name of the prompt under test. Without one, it answers to any name. */
  readonly name?: string;
  /** The program's other prompts. */
  readonly beside?: Readonly<Record<string, Prompt>>;
  /** Finds a prompt that is neither, or throws. */
  readonly promptNamed?: (name: string) => Promise<Prompt>;
  /** Finds a model that a task names. Default: it gets the run's model. */
  readonly modelNamed?: (name: string) => Promise<Model>;
}

/** Finds the runner for each name, once. */
export function runnersByName(first: Runner, options: ProgramOptions & RunnerOptions & { model: Model }) {
  const { beside = {}, promptNamed, model } = options;
  const runners = new Map<string, Promise<Runner>>();
  async function find(name: string): Promise<Runner> {
    if (Object.hasOwn(beside, name)) return createRunner(beside[name] as Prompt, model.id, options);
    if (name === (options.name ?? name)) return first;
    if (promptNamed) return createRunner(await promptNamed(name), model.id, options);
    throw unknownPrompt(name, [options.name ?? "", ...Object.keys(beside)]);
  }
  return (name: string): Promise<Runner> => {
    const runner = runners.get(name) ?? find(name);
    runners.set(name, runner);
    return runner;
  };
}

export function unknownPrompt(name: string, known: readonly string[]): WhetstoneError {
  return new WhetstoneError(
    "INVALID_ARGUMENT",
    `The task asked for the prompt ${JSON.stringify(name)}, which is unknown.`,
    {
      hint: `This run has "${known.join('", "')}". Give that prompt too, or commit it.`,
    },
  );
}

/** Tells of the prompts that the task ran on no row, on which its scores therefore do not depend. */
export function unusedWarning(names: readonly string[], results: readonly RowResult[]): string | undefined {
  const used = new Set(results.flatMap(({ steps = [] }) => steps.map(({ prompt }) => prompt)));
  const unused = names.filter((name) => !used.has(name));
  if (unused.length === 0 || results.every(({ error }) => error)) return undefined;
  return `The task never used the prompt "${unused.join('", "')}", so the scores say nothing about it.`;
}
