import type { Outcome } from "../outcome.js";
import { printable } from "./text.js";

export function printOutcome({ json, text, failure }: Outcome, asJson: boolean): void {
  process.stdout.write(`${asJson ? JSON.stringify(json) : printable(text, { colours: true })}\n`);
  if (failure) process.stderr.write(`error: ${printable(failure)}\n`);
}
