import { limits, WhetstoneError } from "@x/core";

/** A file's values, and a way back from one of them to its line. */
export interface Parsed {
  readonly data: unknown;
  /** The line of the deepest part of `path` that the file has. */
  lineOf(path: readonly string[]): Promise<number | undefined>;
}

export function tooDeep(file: string, line: number): WhetstoneError {
  const problem = `A value is nested more than ${limits.nestingDepth} levels deep.`;
  return new WhetstoneError("LIMIT_EXCEEDED", problem, { place: { file, line } });
}

/** Whether the stored prompt would show another number than the file does, as with a long order id. */
export function isLost(value: number, source: string): boolean {
  return (
    !Number.isFinite(value) || (/^[-+]?\d+$/.test(source) && !Number.isSafeInteger(value) && String(value) !== source)
  );
}

export function lostNumber(source: string, file: string, line: number): WhetstoneError {
  const problem = `${source.slice(0, 40)} cannot be kept as a number.`;
  return new WhetstoneError("INVALID_PROMPT", problem, { place: { file, line }, hint: "Quote it." });
}
