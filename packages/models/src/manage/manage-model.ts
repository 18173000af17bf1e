import { type AnswerCache, type Budget, type Model, type ModelResponse, withBudget } from "@x/core";
import { checkCounts } from "./check-counts.js";
import { withCache } from "./with-cache.js";
import { withLimit } from "./with-limit.js";
import { withLoading } from "./with-loading.js";
import { withMeasures } from "./with-measures.js";
import { withReports } from "./with-reports.js";
import { type RetryOptions, withRetries } from "./with-retries.js";
import { defaultTimeoutMs, withTimeout } from "./with-timeout.js";

export interface ManageOptions extends RetryOptions {
  readonly cache?: AnswerCache;
  /** Every attempt draws on it, retries too. Cached answers do not. */
  readonly budget?: Budget;
  /** The most calls at once. Default 8; the model's own `concurrency` caps it. */
  readonly concurrency?: number;
  /** The time for one attempt. Default two minutes. */
  readonly timeoutMs?: number;
  /** Called for each cached answer and after each attempt. An attempt that failed has no `response`. */
  readonly onCall?: (event: { cached: boolean; response?: ModelResponse }) => void;
}

/** Puts around `model`, outermost first: the cache, loading, the concurrency limit, retries, the budget, the timeout. */
export function manageModel(model: Model, options: ManageOptions = {}): Model {
  const { cache, budget, concurrency = 8, timeoutMs = defaultTimeoutMs, onCall, clock = Date.now } = options;
  checkCounts(options);
  checkCounts({ concurrency: model.concurrency });

  let managed = withTimeout(withMeasures(model, clock), timeoutMs);
  if (budget) managed = withBudget(managed, budget);
  if (onCall) managed = withReports(managed, (response) => onCall({ cached: false, response }));
  managed = withRetries(managed, options);
  managed = withLimit(managed, Math.min(concurrency, model.concurrency ?? Infinity));
  if (model.load) managed = withLoading(managed, model.load.bind(model));
  if (!cache) return managed;
  const metered = budget !== undefined && Math.min(budget.remaining.tokens, budget.remaining.cost) !== Infinity;
  return withCache(managed, { cache, metered, onHit: (response) => onCall?.({ cached: true, response }) });
}
