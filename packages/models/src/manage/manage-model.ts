import { type AnswerCache, type Budget, type Model, type ModelResponse, withBudget } from "@x/core";
import { checkCounts } from "./check-counts.js";
import { watchForDroppedText, withWholeText } from "./dropped-text.js";
import { wasTurnedAway } from "./transient.js";
import { withCache } from "./with-cache.js";
import { withLoading } from "./with-loading.js";
import { withMeasures } from "./with-measures.js";
import { withReports } from "./with-reports.js";
import { type RetryOptions, withRetries } from "./with-retries.js";
import { defaultTimeoutMs, withTimeout } from "./with-timeout.js";

export interface ManageOptions extends RetryOptions {
  readonly cache?: AnswerCache;
  /** A cached answer for which this holds is asked for again, and replaced. */
  readonly isOutdated?: (cached: ModelResponse) => boolean | Promise<boolean>;
  /** Every attempt draws on it, but for those that the provider turned away unbilled. Cached answers do not. */
  readonly budget?: Budget;
  /** The most calls at once. Default 8; the model's own `concurrency` caps it. */
  readonly concurrency?: number;
  /** The time for one attempt. Default two minutes. */
  readonly timeoutMs?: number;
  /**
   * Called for each cached answer and after each attempt. An attempt that failed has no `response`, and is
   * `wasted` if it timed out or broke off: another attempt is then due, and both draw on the budget.
   */
  readonly onCall?: (event: { cached: boolean; response?: ModelResponse; wasted?: boolean }) => void;
}

/**
 * Puts around `model`, outermost first: the cache, the check for dropped text, loading, the concurrency limit, the pace
 * and retries, the budget, the timeout.
 */
export function manageModel(model: Model, options: ManageOptions = {}): Model {
  const { cache, isOutdated, budget, concurrency = 8, timeoutMs = defaultTimeoutMs, onCall } = options;
  checkCounts({ ...options, maxWaitMs: options.paced?.maxWaitMs });
  checkCounts({ concurrency: model.concurrency });

  let managed = withTimeout(withMeasures(model), timeoutMs);
  if (onCall) managed = withReports(managed, (ending) => onCall({ cached: false, ...ending }));
  if (budget) managed = withBudget(managed, budget, wasTurnedAway);
  const places = Math.min(concurrency, model.concurrency ?? Infinity);
  managed = withRetries(managed, { ...options, provider: model, concurrency: places });
  if (model.load) managed = withLoading(managed, model.load.bind(model));
  managed = withWholeText(managed);
  if (!cache) return managed;
  // Cached answers have a watch of their own, since they may come from a time when the context had another size.
  const droppedText = watchForDroppedText(model);
  return withCache(managed, {
    cache,
    metered: budget !== undefined && Math.min(budget.remaining.tokens, budget.remaining.cost) !== Infinity,
    isOutdated: async (request, cached) =>
      (await isOutdated?.(cached)) || (await droppedText(request, cached)) !== undefined,
    onHit: (response) => onCall?.({ cached: true, response }),
  });
}
