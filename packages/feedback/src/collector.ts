import {
  type Clock,
  type ExecutionRecord,
  type FeedbackFilter,
  type FeedbackRecord,
  type FeedbackStore,
  idsFrom,
  limits,
  type Page,
  type PageOptions,
  type RecordFilter,
  type Removed,
} from "@x/core";
import * as z from "zod";
import { type RecordAudit, verifyRecords } from "./audit.js";
import { check, feedbackFilter, key, name, recordFilter, share, time } from "./check.js";
import { buildDataset, type Dataset, type DatasetOptions } from "./dataset.js";
import { pageOptions, readPage } from "./list.js";
import { memoryFeedbackStore } from "./memory-feedback-store.js";
import { type FailurePatterns, findPatterns, type PatternOptions } from "./patterns.js";
import {
  findUnderperformers,
  measureVersions,
  type PerformanceOptions,
  type UnderperformerOptions,
  type VersionPerformance,
} from "./performance.js";
import { byId, type FeedbackEntry, withExecutions } from "./read.js";
import { type ExecutionInput, type FeedbackInput, sealExecution, sealFeedback } from "./record.js";
import type { Redact } from "./redact.js";
import { type FeedbackStats, feedbackStats, findOutliers, type OutlierOptions, type Outliers } from "./stats.js";

export interface CollectorOptions {
  /** Default: one in memory. */
  readonly store?: FeedbackStore;
  /** Sees every text of a record before it is stored, apart from ids, names and the user. */
  readonly redact?: Redact;
  /** Asked before each write, in place of `redact`, where the redaction can change. */
  readonly currentRedact?: () => Promise<Redact | undefined>;
  readonly clock?: Clock;
  /** Makes the id of a record that has none. Default: a random UUID. */
  readonly newId?: () => string;
}

/** Feedback that a version shows as an example is `kept`, unless `examples` is true. */
type Remove<Needed extends keyof RecordFilter> = (
  options: RecordFilter & Required<Pick<RecordFilter, Needed>> & { readonly examples?: boolean },
) => Promise<Removed & { readonly kept: number }>;

export interface Collector {
  /** Returns the record as it is stored: for an id that is known, the earlier one. */
  addFeedback(feedback: FeedbackInput): Promise<FeedbackRecord>;
  addExecution(execution: ExecutionInput): Promise<ExecutionRecord>;
  /** Stores all or nothing, in one transaction, and counts the records that were new. */
  addBatch(batch: {
    readonly executions?: readonly ExecutionInput[];
    readonly feedback?: readonly FeedbackInput[];
  }): Promise<{ readonly executions: number; readonly feedback: number }>;
  /** The feedback with these ids. One that is unknown is left out. */
  find(ids: readonly string[]): Promise<FeedbackEntry[]>;
  list(options?: FeedbackFilter & PageOptions): Promise<Page<FeedbackEntry>>;
  executions(options?: RecordFilter & PageOptions): Promise<Page<ExecutionRecord>>;
  stats(filter?: FeedbackFilter): Promise<FeedbackStats>;
  patterns(options?: PatternOptions): Promise<FailurePatterns>;
  outliers(options?: OutlierOptions): Promise<Outliers>;
  performance(options?: PerformanceOptions): Promise<VersionPerformance[]>;
  underperformers(options?: UnderperformerOptions): Promise<VersionPerformance[]>;
  dataset(options?: DatasetOptions): Promise<Dataset>;
  verify(): Promise<RecordAudit>;
  /** Deletes the records from before `until`. */
  readonly prune: Remove<"until">;
  /** Deletes one prompt's records. */
  readonly clear: Remove<"name">;
  /** Deletes a user's records, and the examples and cached answers that were made of them. */
  erase(user: string): Promise<Removed>;
}

const count = z.int().min(1).optional();
const names = z.array(z.string()).optional();
const where = z.custom<PatternOptions["where"]>((given) => typeof given === "function").optional();
const { limit } = pageOptions;
const window = recordFilter.extend({ window: z.int().min(1).max(limits.dataRows).optional() });
const removal = recordFilter.extend({ examples: z.boolean().optional() });
const schemas = {
  batch: z.strictObject({ executions: z.array(z.unknown()).optional(), feedback: z.array(z.unknown()).optional() }),
  list: feedbackFilter.extend(pageOptions),
  executions: recordFilter.extend(pageOptions),
  patterns: feedbackFilter.extend({ minCount: count, limit, window: count, where, samples: count }),
  outliers: feedbackFilter.extend({ z: z.number().positive().optional(), limit }),
  judging: window.extend({ minSuccess: share.optional(), minSatisfaction: share.optional(), minExecutions: count }),
  dataset: window.extend({ variables: names, optional: names, expected: key.optional(), where }),
  prune: removal.extend({ until: time }),
  clear: removal.extend({ name }),
  erase: z.object({ user: key }),
};

export function createCollector(options: CollectorOptions = {}): Collector {
  const { store = memoryFeedbackStore(), redact, clock = Date.now, newId = idsFrom() } = options;
  const sealingNow = async () => ({ redact: (await options.currentRedact?.()) ?? redact, clock, newId });
  const findFeedback = (ids: readonly string[]) => byId((page) => store.feedback(page), ids);
  const remove = ({ examples, ...filter }: z.infer<typeof removal>) => store.remove(filter, { examples });
  return {
    async addFeedback(given) {
      const record = await sealFeedback(given, await sealingNow());
      if ((await store.add({ feedback: [record] })).feedback > 0) return record;
      return (await findFeedback([record.id])).get(record.id) ?? record;
    },
    async addExecution(given) {
      const record = await sealExecution(given, await sealingNow());
      if ((await store.add({ executions: [record] })).executions > 0) return record;
      return (await byId((page) => store.executions(page), [record.id])).get(record.id) ?? record;
    },
    async addBatch(batch) {
      check(schemas.batch, batch);
      const sealing = await sealingNow();
      const [executions, feedback]: [ExecutionRecord[], FeedbackRecord[]] = [[], []];
      for (const each of batch.executions ?? []) {
        executions.push(await sealExecution(each, sealing, executions.length + 1));
      }
      for (const each of batch.feedback ?? []) feedback.push(await sealFeedback(each, sealing, feedback.length + 1));
      const added = await store.add({ executions, feedback });
      return { executions: added.executions, feedback: added.feedback };
    },
    find: async (ids) => withExecutions(store, [...(await findFeedback(ids)).values()]),
    async list(given = {}) {
      const { limit, cursor, ...filter } = check(schemas.list, given);
      const found = await readPage((page) => store.feedback({ ...filter, ...page }), { limit, cursor });
      return { ...found, items: await withExecutions(store, found.items) };
    },
    async executions(given = {}) {
      const { limit, cursor, ...filter } = check(schemas.executions, given);
      return readPage((page) => store.executions({ ...filter, ...page }), { limit, cursor });
    },
    stats: async (given = {}) => feedbackStats(store, check(feedbackFilter, given)),
    patterns: async (given = {}) => findPatterns(store, check(schemas.patterns, given)),
    outliers: async (given = {}) => findOutliers(store, check(schemas.outliers, given)),
    performance: async (given = {}) => measureVersions(store, check(window, given)),
    underperformers: async (given = {}) => findUnderperformers(store, check(schemas.judging, given)),
    dataset: async (given = {}) => buildDataset(store, check(schemas.dataset, given)),
    verify: () => verifyRecords(store),
    prune: async (given) => remove(check(schemas.prune, given)),
    clear: async (given) => remove(check(schemas.clear, given)),
    erase: async (user) => store.erase(check(schemas.erase, { user }).user),
  };
}
