import { isWhetstoneError } from "@x/core";

/** Whether no other row would fare better after this error. */
export function isFatal(error: unknown): boolean {
  return isWhetstoneError(
    error,
    "KEY_REFUSED",
    "UNKNOWN_MODEL",
    "RUNTIME_MISSING",
    "BUDGET_EXHAUSTED",
    "STORE_FAILED",
    "INVALID_ARGUMENT",
    "INVALID_DATA",
  );
}
