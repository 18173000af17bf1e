import { type FeedbackType, isWhetstoneError, messageOf, type Usage, WhetstoneError, withoutAddress } from "@x/core";
import type { FeedbackInput } from "@x/feedback";
import { badCitationText, type Grounding, type sourcesOf } from "@x/runner";
import type { Snapshot } from "./snapshot.js";
import type { Flag } from "./types.js";
import type { Queued } from "./write-batch.js";

/** An execution under way: what is known of it so far. */
export interface Draft {
  readonly id: string;
  readonly at: number;
  readonly name: string;
  readonly version: string;
  readonly user?: string;
  readonly rollout?: string;
  readonly metadata?: Snapshot;
  readonly flags: Flag[];
  input?: Snapshot;
  output?: string;
  model?: string;
  usage?: Usage;
  cost?: number;
  latencyMs?: number;
  stopped?: boolean;
  /** The passages that the model was shown, and what its answer made of them. */
  sources?: ReturnType<typeof sourcesOf>;
  grounding?: Grounding;
  /** Stands for a flagged text in one user's conversation, so that later turns which repeat it add no feedback. */
  flagKey?: string;
  /** The feedback that its failure earns, where the error alone does not tell. */
  fault?: FeedbackType;
}

const longestError = 2000;

/** @param error Absent, the execution succeeded. */
export function toQueued(draft: Draft, error?: unknown): Queued {
  const { id, at, name, version, user, rollout, input, output, metadata, model, usage, cost, latencyMs, flags } = draft;
  const message = error === undefined ? undefined : withoutAddress(messageOf(error).slice(0, longestError));
  const feedback: FeedbackInput[] = [];
  const add = (type: FeedbackType, fields: Pick<FeedbackInput, "comment" | "severity">, key = id) =>
    feedback.push({
      id: `${key.slice(0, 200)}:${type}`,
      at,
      executionId: id,
      type,
      ...fields,
      metadata: { automatic: true },
    });
  const fault = draft.fault ?? (isTimeout(error) ? "TIMEOUT" : undefined);
  if (fault) add(fault, { comment: message });
  const cited = draft.grounding?.badCitations;
  if (cited?.length) add("HALLUCINATION_DETECTED", { comment: badCitationText(cited) });
  if (flags.length > 0) {
    add(
      "SECURITY_ISSUE",
      {
        severity: flags.reduce((most, { riskScore }) => Math.max(most, riskScore), 0),
        comment: flags
          .map(({ field, rules }) => `Injection in ${field}: ${rules.join(", ")}.`)
          .join(" ")
          .slice(0, longestError),
      },
      flags.length === 1 ? draft.flagKey : undefined,
    );
  }
  const characters =
    (input?.characters ?? 0) + (metadata?.characters ?? 0) + (output?.length ?? 0) + (message?.length ?? 0);
  return {
    execution: {
      id,
      at,
      name,
      version,
      user,
      rollout,
      input: input?.values,
      output,
      metadata: metadata?.values,
      stopped: draft.stopped,
      error: message,
      model,
      inputTokens: usage?.inputTokens,
      outputTokens: usage?.outputTokens,
      cost,
      latencyMs,
    },
    feedback,
    bytes: 2 * characters + 512 * (1 + feedback.length),
  };
}

/** Ours, or that of `AbortSignal.timeout` and of most clients. */
export function isTimeout(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    isWhetstoneError(error, "MODEL_TIMEOUT") ||
    /TimeoutError$/.test(error.name) ||
    /TimeoutError$/.test(error.constructor.name)
  );
}

/** A copy, since one error can end many calls. */
export function withExecutionId(error: unknown, executionId: string): WhetstoneError {
  const copy = isWhetstoneError(error)
    ? new WhetstoneError(error.code, error.problem, error)
    : new WhetstoneError("MODEL_FAILED", `The call failed: ${messageOf(error)}`, { cause: error });
  return Object.assign(copy, { executionId });
}

/** The id under which a failed call was recorded, given what it threw. */
export function executionIdOf(error: unknown): string | undefined {
  return isWhetstoneError(error) && "executionId" in error ? String(error.executionId) : undefined;
}
