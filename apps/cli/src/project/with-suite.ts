import { WhetstoneError } from "@x/core";
import type { DataFlags } from "../flags.js";
import type { Suite } from "./read.js";

/** What a command is given before its suite is read. */
export type Given<Flags> = Omit<Flags, "data"> & { readonly data?: string; readonly suite?: string };

/** The prompts and flags of a command, with those that it was not given taken from its `--suite`. */
export async function withSuite<Flags extends Pick<Suite, "data">>(prompts: readonly string[], flags: Given<Flags>) {
  let suite: Partial<Suite> = {};
  if (flags.suite !== undefined) {
    const { projectFile, readProject, suiteNamed } = await import("./read.js");
    suite = suiteNamed((await readProject(projectFile)) ?? new Map(), flags.suite, projectFile);
  }
  const all = {
    prompts: prompts.length > 0 ? prompts : (suite.prompts ?? []),
    flags: { ...suite, ...flags } as unknown as Flags,
  };
  if (all.prompts.length === 0) throw new WhetstoneError("INVALID_ARGUMENT", "Give a prompt, or --suite.");
  if (all.flags.data === undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give the rows with --data, or --suite.");
  return all;
}

/** As `withSuite`, for a command that runs one prompt on one model, or with `several` the prompts of one task. */
export async function oneOfSuite<Flags extends DataFlags>(
  given: readonly string[],
  own: Given<Flags>,
  several = false,
) {
  const { prompts, flags } = await withSuite<Flags>(given, own);
  const isProgram = several && (given.length > 0 || (flags.task ?? flags.taskCommand) !== undefined);
  const [[prompt = "", ...others], [model, ...moreModels]] = [prompts, [flags.model].flat()];
  const morePrompts = isProgram ? [] : others;
  if (morePrompts.length + moreModels.length === 0) return { prompt, prompts, flags: { ...flags, model } };
  throw new WhetstoneError(
    "INVALID_ARGUMENT",
    `The suite has several ${morePrompts.length > 0 ? "prompts" : "models"}, and this command takes one.`,
    {
      hint:
        morePrompts.length > 0
          ? "Name the one that you mean before --suite."
          : "Name the one that you mean with --model.",
    },
  );
}
