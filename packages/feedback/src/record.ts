import {
  type ApiExecution,
  type ApiFeedback,
  asText,
  type Clock,
  type ExecutionRecord,
  type FeedbackRecord,
  limits,
  redactNow,
  type SealedRecord,
  type Variables,
  WhetstoneError,
} from "@x/core";
import * as z from "zod";
import { check, key, name, share, time, type } from "./check.js";
import { seal } from "./checksum.js";
import { type Redact, redacted } from "./redact.js";
import { isFailure } from "./types.js";

/** `success` defaults to there being no `error`. Give an `id` to make recording it again harmless. */
export type ExecutionInput = ApiExecution;

/** `severity` defaults to 0 for `USER_POSITIVE`, else to 0.5. Give an `id` to make recording it again harmless. */
export type FeedbackInput = ApiFeedback;

export interface Sealing {
  readonly clock: Clock;
  readonly newId: () => string;
  readonly redact?: Redact;
}

// z.record would drop a key named "__proto__", which a variable may be called.
const values = z.custom<Variables>(
  (value) => Object.prototype.toString.call(value) === "[object Object]",
  "Invalid input: expected an object",
);
const common = {
  id: key.optional(),
  at: time.optional(),
  user: key.optional(),
  input: values.optional(),
  output: z.string().optional(),
  metadata: values.optional(),
};
const execution = z.strictObject({
  ...common,
  name,
  version: key,
  rollout: key.optional(),
  success: z.boolean().optional(),
  stopped: z.boolean().optional(),
  error: z.string().optional(),
  model: z.string().optional(),
  latencyMs: z.number().min(0).optional(),
  inputTokens: z.int().min(0).optional(),
  outputTokens: z.int().min(0).optional(),
  cost: z.number().min(0).optional(),
});
const feedback = z
  .strictObject({
    ...common,
    type,
    severity: share.optional(),
    executionId: key.optional(),
    name: name.optional(),
    version: key.optional(),
    correction: z.string().regex(/\S/, "It is blank; give the right answer, or leave it out").optional(),
    comment: z.string().optional(),
    score: share.optional(),
  })
  .refine(
    (given) => (given.name ? given.version : given.executionId && !given.version),
    'Feedback needs an "executionId", or both a "name" and a "version"',
  );

function executionOf(given: ExecutionInput, sealing: Sealing, row?: number) {
  const checked = check(execution, given, row);
  return complete({ ...checked, success: checked.success ?? checked.error === undefined }, sealing, row);
}

function feedbackOf(given: FeedbackInput, sealing: Sealing, row?: number) {
  const checked = check(feedback, given, row);
  return complete({ ...checked, severity: checked.severity ?? (isFailure(checked) ? 0.5 : 0) }, sealing, row);
}

export async function sealExecution(given: ExecutionInput, sealing: Sealing, row?: number): Promise<ExecutionRecord> {
  const record = executionOf(given, sealing, row);
  return seal(sealing.redact ? await redacted(record, sealing.redact) : record);
}

export async function sealFeedback(given: FeedbackInput, sealing: Sealing, row?: number): Promise<FeedbackRecord> {
  const record = feedbackOf(given, sealing, row);
  return seal(sealing.redact ? await redacted(record, sealing.redact) : record);
}

/** Seals an execution and its feedback without waiting. A redaction hook that is asynchronous makes it throw. */
export function sealNow(execution: ExecutionInput, feedback: readonly FeedbackInput[], sealing: Sealing) {
  const sealed = <T extends SealedRecord>(record: T): T =>
    seal(sealing.redact ? redactNow(record, sealing.redact) : record);
  return {
    execution: sealed(executionOf(execution, sealing)),
    feedback: feedback.map((each) => sealed(feedbackOf(each, sealing))),
  };
}

function complete<T extends { id?: string; at?: number }>(
  given: T,
  { clock, newId }: Sealing,
  row?: number,
): T & SealedRecord {
  const json = asText({ ...given, id: given.id ?? newId(), at: given.at ?? Math.floor(clock()) });
  // A character takes at most three bytes, so most records need no encoding.
  if (json.length * 3 > limits.recordBytes && new TextEncoder().encode(json).length > limits.recordBytes) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `A record may be at most ${limits.recordBytes / 2 ** 20} MiB as JSON.`, {
      place: { row },
      hint: "Shorten its input or output, or leave them out.",
    });
  }
  // What is sealed is what JSON gives back, so the checksum holds in every store and the caller's objects are let go.
  return JSON.parse(json);
}
