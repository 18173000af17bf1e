import type { Model, PromptInput } from "@x/core";
import { definePrompt, parsed } from "@x/core";
import type { ProgramOptions } from "@x/evaluator";
import * as z from "zod";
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
    Omit<RunSetup, "model" | "modelNames" | "allowance" | keyof ProgramOptions>,
    Pick<ImproveSetup, "rewriter" | "retrieverIds" | "candidateModel"> {
  readonly data: DataSource;
  /** Rows for the proof alone. Default: about 40% of `data`. */
  readonly holdout?: DataSource;
  /** Counts how often each holdout row has judged a candidate. Default: one in memory, which this process's runs share. */
  readonly ledger?: Ledger;
}

const having = (method: string, message: string) =>
  z.custom((value) => typeof Object(value)[method] === "function", message);
const aModel = having("generate", "Give a model, such as resolveModel of @x/models makes");
const aFunction = z.custom((value) => typeof value === "function", "Give a function");
const baselineSchema = z.strictObject({ prompts: z.record(z.string(), z.unknown()), model: aModel });

/** It refuses what would do nothing, or would fail later with a row to blame. Each step checks its own values. */
const optionsSchema = z
  .strictObject({
    ...{ scorer: aFunction, task: aFunction, onProgress: aFunction, onWarning: aFunction, retrievers: aFunction },
    ...{ judge: aModel, rewriter: aModel, candidateModel: aModel },
    cache: having("get", 'Give a cache of answers, such as a store\'s "answers"'),
    ledger: z.custom((value) => "looks" in Object(value) && "documents" in Object(value), "Give a store or a ledger"),
    calls: z
      .strictObject({
        concurrency: z.int().min(1),
        retries: z.int().min(0),
        timeoutMs: z.number(),
        clock: aFunction,
        onCall: aFunction,
      })
      .partial(),
    ...Object.fromEntries(
      "data holdout expected group optimizer criteria traces maxLength target patience margin by keep proof repeat maxSteps budget seed signal retrieverIds"
        .split(" ")
        .map((name) => [name, z.unknown()]),
    ),
  })
  .partial();

let processLedger: Ledger | undefined;

/** Searches for a better prompt, and tests it on rows that the search never saw. */
export async function improve(
  baseline: { readonly prompts: Readonly<Record<string, PromptInput>>; readonly model: Model },
  options: ImproveOptions,
): Promise<Improvement & RunReport> {
  parsed(baselineSchema, baseline, "baseline");
  parsed(optionsSchema, options);
  const prompts = Object.fromEntries(
    Object.entries(baseline.prompts).map(([name, each]) => [name, definePrompt(each)]),
  );
  const run = createRun({ ...options, model: baseline.model });
  const binding = { ...bindingFor(run, Object.values(prompts), options), isTaught: !!options.candidateModel };
  const rowsIn = async (source: DataSource) => bindRows(run, await loadTable(run, source, binding), binding);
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
