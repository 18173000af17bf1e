import type { Clock } from "@x/core";
import type { Metrics } from "@x/metrics";
import type { Hooked } from "@x/runs";
import { feed } from "../feed-metrics.js";
import type { PromptSource } from "../sources.js";
import { loadPrompt } from "../sources.js";
import type { ImproveContext } from "./improve.js";
import { improvePrompt } from "./improve.js";
import type { ImproveOptions, ImproveResult } from "./options.js";

/** `improvePrompt`, counted in the metrics. */
export async function measuredImprove(
  context: ImproveContext & { readonly metrics?: Metrics; readonly clock: Clock },
  source: PromptSource | readonly PromptSource[],
  options: Hooked<ImproveOptions>,
): Promise<ImproveResult> {
  const { clock, metrics } = context;
  if (!metrics) return improvePrompt(context, source, options);
  const started = clock();
  const record = (run: Omit<Parameters<Metrics["recordOptimization"]>[0], "durationMs">) =>
    feed(metrics, (to) => to.recordOptimization({ ...run, durationMs: Math.max(0, clock() - started) }));
  try {
    const result = await improvePrompt(context, source, options);
    // The history begins with the baseline.
    record({ prompt: result.name, outcome: result.verdict, iterations: Math.max(0, result.history.length - 1) });
    return result;
  } catch (error) {
    // A run that was cancelled, or handed back by a worker that stops, has not failed.
    if (options.signal?.aborted) throw error;
    const name = options.name ?? (await loadPrompt(context, [source].flat()[0] ?? "").catch(() => undefined))?.name;
    record({ prompt: name ?? "", outcome: "error" });
    throw error;
  }
}
