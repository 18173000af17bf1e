// What the server works out for people who look after prompts: where one stands, trials, reviews and trends.
import type { FeedbackType } from "./ports/feedback-store.js";
import type { ModelResponse } from "./ports/model.js";
import type { Variables } from "./prompt/template.js";

/** Versions are given by their numbers. */
export interface ApiStanding {
  /** What a plain name serves. Absent if `production` was removed. */
  readonly served?: number;
  /** `previous` is where a rollback would take the label. */
  readonly labels: readonly { readonly label: string; readonly version: number; readonly previous?: number }[];
  /** Versions of several prompts that were proven together, the newest first. A label moves them as one. */
  readonly sets?: readonly (readonly { readonly name: string; readonly from: number; readonly to: number }[])[];
  /** Of the served version's latest executions. Absent if it has none, or the key is not an admin's. */
  readonly health?: {
    /** Whether the success rate's 95% interval lies above `minSuccess`, below it, or around it. */
    readonly state: "healthy" | "failing" | "unclear";
    readonly minSuccess: number;
    readonly executions: number;
    readonly success: number;
    readonly satisfaction?: number;
    readonly rated: number;
    readonly medianLatencyMs?: number;
  };
}

export interface ApiVariable {
  readonly name: string;
  readonly optional: boolean;
  /** It takes a conversation, or its schema asks for something other than text. */
  readonly json: boolean;
}

/** An answer that was not recorded. */
export interface ApiTrial extends Pick<ModelResponse, "text" | "finishReason" | "usage" | "cost"> {
  readonly toolCalls: NonNullable<ModelResponse["toolCalls"]>;
  readonly latencyMs: number;
  /** Why an application would get an error in its place. */
  readonly refusal?: string;
  /** The texts that screening took for an injection. */
  readonly flags: readonly { readonly field: string; readonly riskScore: number; readonly rules: readonly string[] }[];
}

/** An answer that waits for a reviewer: one with feedback of a failure, or one with no feedback. */
export interface ReviewItem {
  /** The same for all items that are about one answer. */
  readonly subject: string;
  readonly target: { readonly feedbackId: string } | { readonly executionId: string };
  readonly name: string;
  readonly at: number;
  readonly input: Variables;
  readonly output?: string;
  readonly error?: string;
  readonly type?: FeedbackType;
  readonly comment?: string;
  readonly correction?: string;
}

/** The feedback from `at` until the next step. */
export interface TrendStep {
  readonly at: number;
  /** Without what reviewers gave. */
  readonly byType: Readonly<Record<FeedbackType, number>>;
  readonly reviews: number;
}

export interface FeedbackDataset {
  /** The newest first, as an export has them. */
  readonly rows: readonly Variables[];
  /** Older feedback was not read, so there may be more rows. */
  readonly isPartial?: boolean;
  readonly total: number;
  /** Corrections and approvals that make no row, for want of a variable or an answer. */
  readonly incomplete?: number;
  /** How many a run on feedback would take. */
  readonly usable: number;
  /** Why it would leave some out. */
  readonly warnings: readonly string[];
}
