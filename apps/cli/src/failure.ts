import { type ErrorCode, isWhetstoneError, messageOf } from "@x/core";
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

/** A store's URL after a mistyped flag, or in the place of a file, is quoted like any other argument. */
export function withoutPasswords(text: string): string {
  return text.replace(/(postgres(?:ql)?:\/+[^:@\s"]*:)(?!PASSWORD@)[^\s"]*@/gi, "$1***@");
}

/** Prints an error and returns the exit code. Only a fault of Whetstone's own shows a stack. */
export function reportFailure(error: unknown, json: boolean): number {
  const known = isWhetstoneError(error) ? error : undefined;
  const text = known ? `${known.message} [${known.code}]` : error instanceof Error && error.stack;
  process.stderr.write(`error: ${printable(withoutPasswords(text || messageOf(error)))}\n`);
  if (json) {
    const details = { code: known?.code ?? "UNEXPECTED", message: messageOf(error), place: known?.place };
    process.stdout.write(`${withoutPasswords(JSON.stringify({ error: details }))}\n`);
  }
  return known && !runFailures.includes(known.code) ? 2 : 1;
}
