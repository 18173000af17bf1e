import { type ApiFailure, type ErrorCode, isWhetstoneError, WhetstoneError } from "@x/core";

/** A request turned away for a reason of HTTP's own, which may need a status or headers that its code does not give. */
export class Refusal extends WhetstoneError {
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;

  constructor(code: ErrorCode, problem: string, details: Pick<Refusal, "status" | "headers" | "hint" | "place"> = {}) {
    super(code, problem, details);
    this.status = details.status;
    this.headers = details.headers;
  }
}

const callersFaults: Partial<Record<ErrorCode, number>> = {
  INVALID_ARGUMENT: 400,
  INVALID_PROMPT: 400,
  INVALID_DATA: 400,
  MISSING_VARIABLE: 400,
  MISSING_COLUMN: 400,
  TOO_FEW_ROWS: 400,
  HOLDOUT_OVERLAP: 400,
  BUDGET_TOO_SMALL: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  REQUEST_TIMEOUT: 408,
  CONFLICT: 409,
  LIMIT_EXCEEDED: 413,
  INVALID_OUTPUT: 422,
  INJECTION_BLOCKED: 422,
  RATE_LIMITED: 429,
};

/** The messages of these name files, addresses and what a provider said, so the caller gets a plain one. */
const ownFaults: Partial<Record<ErrorCode, [status: number, message: string]>> = {
  STORE_FAILED: [503, "The store cannot be used just now."],
  STORE_TOO_NEW: [503, "The store was written by a later release."],
  UNKNOWN_MODEL: [502, "The server's model was not found."],
  RUNTIME_MISSING: [502, "The server's model cannot be run."],
  KEY_REFUSED: [502, "The model's provider refused the server's key."],
  MODEL_UNREACHABLE: [502, "The model cannot be reached."],
  MODEL_FAILED: [502, "The model's call failed."],
  MODEL_TIMEOUT: [504, "The model did not answer in time."],
};

export interface Failure extends ApiFailure {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
}

/** What a caller may know of an error. */
export function failureOf(thrown: unknown): Failure {
  const known = isWhetstoneError(thrown) ? (thrown as Refusal) : undefined;
  const status = known && (known.status ?? callersFaults[known.code]);
  if (known && status) {
    const { code, problem: message, hint, headers } = known;
    const { line, row, field } = known.place ?? {};
    const place = line || row || field ? { line, row, field: field || undefined } : undefined;
    return { status, headers, error: { code, message, place, hint } };
  }
  const code = known?.code ?? "SERVER_FAILED";
  const [own, message] = ownFaults[code] ?? [500, "The server failed."];
  return { status: own, error: { code, message, hint: "The server's log has the cause." } };
}

export function unlessAbsent(error: unknown): undefined {
  if (!isWhetstoneError(error, "NOT_FOUND")) throw error;
}

export function json(body: unknown, status = 200, headers?: Readonly<Record<string, string>>): Response {
  return new Response(JSON.stringify(body), { status, headers: { ...jsonHeaders, ...headers } });
}

export const jsonHeaders = { "content-type": "application/json", "cache-control": "no-store" } as const;
