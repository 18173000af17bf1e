import { type ErrorCode, isWhetstoneError, messageOf } from "@x/core";
import { withoutSecrets } from "./print/secrets.js";
import { printable } from "./print/text.js";

/** The run failed, although nothing was wrong with what the user gave. */
const runFailures: ErrorCode[] = [
  "BUDGET_EXHAUSTED",
  "CANCELLED",
  "CHECKSUM_MISMATCH",
  "CONFLICT",
  "MODEL_FAILED",
  "MODEL_TIMEOUT",
  "MODEL_UNREACHABLE",
  "RUNTIME_MISSING",
  "SCORER_FAILED",
  "SERVER_FAILED",
  "SERVER_UNREACHABLE",
  "STORE_FAILED",
  "TASK_FAILED",
  "TOO_MANY_ERRORS",
];

/** Prints an error and returns the exit code. Only a fault of Whetstone's own shows a stack. */
export function reportFailure(error: unknown, json: boolean): number {
  const known = isWhetstoneError(error) ? error : undefined;
  const text = known ? `${known.message} [${known.code}]` : error instanceof Error && error.stack;
  process.stderr.write(`error: ${printable(withoutSecrets(text || messageOf(error)))}\n`);
  if (json) {
    const details = { code: known?.code ?? "UNEXPECTED", message: messageOf(error), place: known?.place };
    const hidden = (_: string, value: unknown) => (typeof value === "string" ? withoutSecrets(value) : value);
    process.stdout.write(`${JSON.stringify({ error: details }, hidden)}\n`);
  }
  return known && !runFailures.includes(known.code) ? 2 : 1;
}
