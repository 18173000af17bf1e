import type { Model, PromptInput } from "@x/core";
import { definePrompt } from "@x/core";
import { improveRows } from "./improve-rows.js";
import type { Ledger } from "./looks.js";
import { memoryLedger } from "./looks.js";
import type { Improvement, ImproveSetup, SearchOptions } from "./options.js";
import type { Columns, DataSource } from "./rows.js";
import { bindingFor, bindRows, loadTable } from "./rows.js";
import type { RunReport, RunSetup } from "./run.js";
import { createRun } from "./run.js";

export interface ImproveOptions
  extends Columns,
    SearchOptions,
    Omit<RunSetup, "model" | "modelNames" | "allowance">,
    Pick<ImproveSetup, "rewriter" | "retrieverIds"> {
  readonly data: DataSource;
  /** Rows for the proof alone. Default: about 40% of `data`. */
  readonly holdout?: DataSource;
  /** Counts how often each holdout row has judged a candidate. Default: one in memory, which this process's runs share. */
  readonly ledger?: Ledger;
}

let processLedger: Ledger | undefined;

/** Searches for a better prompt, and tests it on rows that the search never saw. */
export async function improve(
  baseline: { readonly prompts: Readonly<Record<string, PromptInput>>; readonly model: Model },
  options: ImproveOptions,
): Promise<Improvement & RunReport> {
  const prompts = Object.fromEntries(
    Object.entries(baseline.prompts).map(([name, each]) => [name, definePrompt(each)]),
  );
  const run = createRun({ ...options, model: baseline.model });
  const binding = bindingFor(run, Object.values(prompts), options);
  const rowsIn = async (source: DataSource) => bindRows(run, await loadTable(run, source, binding.columns), binding);
  processLedger ??= memoryLedger();
  const improvement = await improveRows(run, prompts, {
    ...options,
    rows: await rowsIn(options.data),
    holdout: options.holdout === undefined ? undefined : await rowsIn(options.holdout),
    file: typeof options.data === "string" ? options.data : undefined,
    ledger: options.ledger ?? processLedger,
  });
  return { ...improvement, ...run.report() };
}
