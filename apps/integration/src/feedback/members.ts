import type { Store } from "@x/core";
import { type ExecutionRecord, type FeedbackRecord, optionalVariables, variablesOf, WhetstoneError } from "@x/core";
import { newDataFile } from "@x/evaluator";
import type { Collector, Dataset, ExecutionInput, FeedbackInput } from "@x/feedback";
import type { Serving } from "@x/serving";
import type { Registry } from "@x/versioning";
import { withoutReviews } from "../review/marks.js";
import { datasetOf, shapingVersion } from "./dataset.js";

/** An execution's id, or a stored `name`, `name@label` or `name@id` where there is no execution. */
export type FeedbackTarget = string | { readonly prompt: string };

export interface ExportFeedbackOptions {
  /** A .jsonl, .csv or .json file to create. One that exists is refused. */
  readonly out?: string;
  readonly since?: number;
  readonly until?: number;
  /** Reads only this many of the newest feedback records. */
  readonly window?: number;
  /** What to call the answer column. Default: `expected`. */
  readonly expected?: string;
}

export interface FeedbackMembers {
  /** Everything about feedback and executions that has no shortcut here: statistics, performance, erasure. */
  readonly records: Collector;
  /** Stores feedback. Its execution need not have been recorded yet. */
  feedback(
    target: FeedbackTarget,
    feedback: Omit<FeedbackInput, "executionId" | "name" | "version">,
  ): Promise<FeedbackRecord>;
  /** Stores one use of a stored `name`, `name@label` or `name@id`. */
  recordExecution(ref: string, execution: Omit<ExecutionInput, "name" | "version">): Promise<ExecutionRecord>;
  /** Corrections, approved answers and complaints as rows for `improve`. A plain name takes those of every version. */
  exportFeedback(ref: string, options?: ExportFeedbackOptions): Promise<Dataset>;
}

export interface FeedbackContext {
  readonly registry: Pick<Registry, "get" | "labels">;
  readonly records: Collector;
  readonly store: Pick<Store, "documents">;
  readonly serving: Pick<Serving, "flush">;
}

export function feedbackMembers(context: FeedbackContext): FeedbackMembers {
  const { registry, records, serving } = context;
  async function versionOf(ref: string) {
    const { name, id } = await registry.get(ref);
    return { name, version: id };
  }
  return {
    records: { ...records, patterns: (options) => records.patterns({ where: withoutReviews(context), ...options }) },
    async feedback(target, feedback) {
      if (typeof target === "string") {
        // With its execution stored, feedback counts for its prompt at once. It does not depend on that, so a failure can wait.
        await serving.flush(target).catch(() => {});
        return records.addFeedback({ ...feedback, executionId: target });
      }
      if (typeof target?.prompt === "string") {
        return records.addFeedback({ ...feedback, ...(await versionOf(target.prompt)) });
      }
      throw new WhetstoneError("INVALID_ARGUMENT", "Feedback needs a target.", {
        hint: 'Give an execution\'s id, or { prompt: "name@label" }.',
      });
    },
    recordExecution: async (ref, execution) => records.addExecution({ ...execution, ...(await versionOf(ref)) }),
    async exportFeedback(ref, { out, ...options } = {}) {
      const { name, id, prompt } = await (ref.includes("@") ? registry.get(ref) : shapingVersion(registry, ref));
      const write = out === undefined ? undefined : await newDataFile(out);
      const version = ref.includes("@") ? id : undefined;
      const variables = variablesOf(prompt);
      const optional = optionalVariables(prompt);
      const dataset = await datasetOf(context, { ...options, name, version, variables, optional });
      if (write && dataset.rows.length === 0) {
        const why = dataset.incomplete > 0 ? `with an answer and a value for "${variables.join('", "')}"` : "to export";
        throw new WhetstoneError("TOO_FEW_ROWS", `"${ref}" has no correction or approval ${why}.`, {
          hint: "No file was written.",
        });
      }
      await write?.(dataset.rows);
      return dataset;
    },
  };
}
