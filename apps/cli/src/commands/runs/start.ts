import { type RunRequest, WhetstoneError } from "@x/core";
import { readTable } from "@x/evaluator";
import type { DataFlags } from "../../flags.js";
import { withWhetstone } from "../../open.js";
import type { Outcome } from "../../outcome.js";
import { promptSource } from "../../prompt-source.js";
import { runText } from "./print.js";

interface StartFlags extends Partial<DataFlags> {
  readonly feedback?: boolean;
  readonly margin?: number;
  readonly by?: string[];
  readonly keep?: string[];
  readonly holdout?: string;
  readonly optimizer?: string;
  readonly wait?: boolean;
}

export async function run(
  kind: string,
  prompt: string,
  candidate: string | undefined,
  flags: StartFlags,
): Promise<Outcome> {
  const file = [prompt, candidate].find((each) => each !== undefined && typeof promptSource(each) !== "string");
  if (file !== undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A worker cannot read a prompt's file.", {
      place: { file },
      hint: "Commit it, and give its name.",
    });
  }
  if (flags.data === undefined && !flags.feedback)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give --data or --feedback.");

  const found = await withWhetstone(flags, async ({ runs, datasets }, status) => {
    const { expected, group, scorer: scorers, primary, repeat, maxSteps, seed, margin, by, keep, optimizer } = flags;
    async function recordsIn(path?: string) {
      if (path?.startsWith("dataset:"))
        return (await datasets.get(path.slice("dataset:".length))).records.map(({ values }) => values);
      const table = path === undefined ? undefined : await readTable(path, { columns: [expected ?? "expected"] });
      table?.warnings.forEach(status.warn);
      return table?.records.map(({ values }) => values);
    }
    const data = flags.data?.startsWith("dataset:") ? flags.data : await recordsIn(flags.data);
    const rows = { data: data ?? "feedback", holdout: await recordsIn(flags.holdout) };
    const fields = {
      kind: kind === "eval" ? "evaluate" : kind,
      prompt,
      candidate,
      ...rows,
      budget: { calls: flags.budget, cost: flags.maxCost },
    };
    const given = Object.entries({
      ...fields,
      expected,
      group,
      scorers,
      primary,
      repeat,
      maxSteps,
      seed,
      margin,
      by,
      keep,
      optimizer,
    });
    // The request's schema refuses a flag that is not of this kind of run.
    const queued = await runs.start(
      Object.fromEntries(given.filter(([, value]) => value !== undefined)) as unknown as RunRequest,
    );
    if (!flags.wait) return queued;
    process.stderr.write(`Run ${queued.id} is queued. It goes on if you stop waiting.\n`);
    return runs.wait(queued.id, { onUpdate: ({ progress }) => progress && status.progress(progress) });
  });
  const failure =
    found.state === "failed" ? "The run failed." : found.state === "cancelled" ? "The run was cancelled." : undefined;
  return { json: found, text: runText(found), failure };
}
