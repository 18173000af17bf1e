import { WhetstoneError, type WorkOptions } from "@x/core";

export const mostAttempts = 5;

export function checkConcurrency(concurrency: number): void {
  if (Number.isInteger(concurrency) && concurrency >= 1) return;
  throw new WhetstoneError("INVALID_ARGUMENT", "A worker's concurrency must be a whole number from 1.");
}

export function report(onError: WorkOptions["onError"], error: unknown): void {
  try {
    onError?.(error);
  } catch {
    // A listener's own fault has nowhere to go, and must not stop the worker.
  }
}
