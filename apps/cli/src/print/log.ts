import { printable } from "./text.js";

/** Writes a line of a command that keeps running, with its time. */
export function log(line: string): void {
  process.stderr.write(`${new Date().toISOString()} ${printable(line)}\n`);
}
