import { setFlagsFromString } from "node:v8";
import { WhetstoneError } from "@x/core";
import { createWhetstone, type DataRunOptions, type Whetstone, type WhetstoneOptions } from "@x/integration";
import { readPrices } from "@x/models";
import type { DataFlags, ModelFlags } from "./flags.js";
import { createStatus, type Status } from "./print/status.js";
import { readExtraBody, readHeaders } from "./request-flags.js";

// Left alone, V8 lets the heap grow to four times the live data between collections, and a large dataset is all live.
setFlagsFromString("--heap-growing-percent=30");

/** Opens the facade as the flags say, for the length of `use`. */
export async function withWhetstone<T>(
  flags: ModelFlags & Pick<WhetstoneOptions, "metrics">,
  use: (whetstone: Whetstone, status: Status) => Promise<T>,
): Promise<T> {
  const { db, model, baseUrl, embedder, concurrency, retries, timeout } = flags;
  const prices = flags.prices === undefined ? undefined : await readPrices(flags.prices);
  const status = createStatus(process.stderr);
  const timeoutMs = timeout && timeout * 1000;
  const whetstone = await createWhetstone({
    db,
    model,
    baseUrl,
    reasoningEffort: flags.reasoningEffort,
    headers: flags.header && readHeaders(flags.header),
    extraBody: flags.extraBody && readExtraBody(flags.extraBody),
    embedder,
    allowedModels: flags.allowModel,
    prices,
    concurrency,
    retries,
    timeoutMs,
    metrics: flags.metrics,
    onProgress: status.loading,
  });
  try {
    return await use(whetstone, status);
  } finally {
    status.end();
    await whetstone.close();
  }
}

/** The options that all runs share. */
export function runOptions(flags: Partial<DataFlags>, status: Pick<Status, "progress" | "warn">) {
  const {
    expected,
    group,
    scorer: scorers,
    primary,
    allowCode,
    taskCommand: command,
    judgeModel: judge,
    budget,
    maxCost,
    seed,
    repeat,
    maxSteps,
  } = flags;
  if (command !== undefined && flags.task !== undefined)
    throw new WhetstoneError("INVALID_ARGUMENT", "Give --task or --task-command, not both.");
  const task = command === undefined ? flags.task : { command };
  return {
    ...{ expected, group, scorers, primary, allowCode, task, judge, seed, repeat, maxSteps },
    failOn: flags.failOn?.flatMap((list) => list.split(",")).map((condition) => condition.trim()),
    budget: { calls: budget, cost: maxCost },
    onProgress: status.progress,
    onWarning: status.warn,
  } satisfies Partial<DataRunOptions>;
}

export const dataOptions = (flags: DataFlags, status: Status): DataRunOptions => ({
  ...runOptions(flags, status),
  data: flags.data,
});
