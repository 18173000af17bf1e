/** Stable codes. The manual's error reference explains each. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "INVALID_PROMPT"
  | "INVALID_DATA"
  | "MISSING_VARIABLE"
  | "MISSING_COLUMN"
  | "TOO_FEW_ROWS"
  | "HOLDOUT_OVERLAP"
  | "LIMIT_EXCEEDED"
  | "FILE_UNREADABLE"
  | "NOT_FOUND"
  | "CONFLICT"
  | "CANCELLED"
  | "BUDGET_TOO_SMALL"
  | "BUDGET_EXHAUSTED"
  | "UNKNOWN_MODEL"
  | "KEY_REFUSED"
  | "SERVER_UNREACHABLE"
  | "MODEL_UNREACHABLE"
  | "MODEL_TIMEOUT"
  | "MODEL_FAILED"
  | "INVALID_OUTPUT"
  | "INJECTION_BLOCKED"
  | "RUNTIME_MISSING"
  | "SCORER_FAILED"
  | "TASK_FAILED"
  | "REPLAY_DIVERGED"
  | "TOO_MANY_ERRORS"
  | "REDACTION_FAILED"
  | "CHECKSUM_MISMATCH"
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "RATE_LIMITED"
  | "REQUEST_TIMEOUT"
  | "SERVER_FAILED"
  | "STORE_FAILED"
  | "STORE_TOO_NEW";

/**
 * How a prompt made a call fail. Asking again would not help, so such a failure counts against the prompt.
 * `rejected` is a request that the server would not take for any other reason; `refused` is the model's own refusal.
 */
export type PromptFailure =
  "too-long" | "cut-off" | "filtered" | "refused" | "rejected" | "invalid-output" | "step-limit";

/** Where a fault lies. Lines and rows count from 1. */
export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly row?: number;
  readonly field?: string;
}

export interface ErrorDetails {
  readonly place?: Place;
  /** What to do about it, as a sentence. */
  readonly hint?: string;
  readonly cause?: unknown;
  /** Set where the prompt caused the failure, and not the provider. */
  readonly promptFailure?: PromptFailure;
}

/** The one error that Whetstone throws. Its message reads "place: problem hint". */
export class WhetstoneError extends Error {
  override readonly name = "WhetstoneError";
  readonly code: ErrorCode;
  /** The message without its place and hint. */
  readonly problem: string;
  readonly place?: Place;
  readonly hint?: string;
  /** Set where the prompt caused the failure, and not the provider. */
  readonly promptFailure?: PromptFailure;

  constructor(code: ErrorCode, problem: string, { place, hint, cause, promptFailure }: ErrorDetails = {}) {
    const where = place && describePlace(place);
    super(`${where ? `${where}: ` : ""}${problem}${hint ? ` ${hint}` : ""}`, cause === undefined ? {} : { cause });
    this.code = code;
    this.problem = problem;
    this.place = place;
    this.hint = hint;
    this.promptFailure = promptFailure;
  }
}

export function describePlace({ file, line, row, field }: Place): string {
  return [file, line && `line ${line}`, row && `row ${row}`, field && `field "${field}"`].filter(Boolean).join(", ");
}

/** Checks by name, so that it holds when two copies of this package are installed. */
export function isWhetstoneError(error: unknown, ...codes: ErrorCode[]): error is WhetstoneError {
  if (!(error instanceof Error) || error.name !== "WhetstoneError") return false;
  return codes.length === 0 || codes.includes((error as WhetstoneError).code);
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
