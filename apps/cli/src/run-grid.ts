import { WhetstoneError } from "@x/core";
import type { GridResult } from "@x/integration";
import { runOptions } from "./open.js";
import type { Suite } from "./project/read.js";
import { promptSource } from "./prompt-source.js";
import { prepareReport } from "./report.js";

/** Prompts with their rows, or one of promptfoo's configurations. */
export type Subject = Suite | (Partial<Suite> & { readonly promptfoo: string });

/** Runs each prompt on each model. @param check Only checks the input, and with `quiet` says nothing of it. */
export async function runGrid(subject: Subject, check?: "quiet" | "aloud") {
  const { prompts = [], model: models, by, keep, margin, candidateModel, candidateBaseUrl } = subject;
  if (candidateModel ?? candidateBaseUrl) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "A candidate's model is for comparing two prompts on one model each.",
      { hint: "Name each model with --model." },
    );
  }
  if (subject.report !== undefined && ("promptfoo" in subject || prompts.length * (models?.length ?? 1) > 1)) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "--report writes the page of one run, and each prompt on each model is a run.",
      { hint: "Use --out." },
    );
  }
  const flags = { ...subject, model: models?.[0] };
  const report = await prepareReport(flags, [...prompts, "promptfoo" in subject ? subject.promptfoo : undefined]);
  const { run: _, ...grid } = await report.perform(
    async (whetstone, status): Promise<GridResult & { run?: string }> => {
      const heard = { progress: check ? () => {} : status.progress, warn: check === "quiet" ? () => {} : status.warn };
      const options = { ...runOptions(flags, heard), models, by, keep, margin, dryRun: check !== undefined };
      const result = await ("promptfoo" in subject
        ? whetstone.testPromptfoo(subject.promptfoo, options)
        : whetstone.compareAll(prompts.map(promptSource), { ...options, data: subject.data }));
      return { ...result, run: result.cells[0]?.run };
    },
  );
  return { grid, report };
}
