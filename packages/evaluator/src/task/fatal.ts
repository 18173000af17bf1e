import { isWhetstoneError } from "@x/core";

/** Whether no other row would fare better after this error. */
export function isFatal(error: unknown): boolean {
  // So marked is the error with which a run stops waiting for a provider, or gives up on a task's process.
  if (isWhetstoneError(error) && "endsRun" in error) return true;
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
