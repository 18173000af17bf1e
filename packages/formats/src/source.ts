import { limits, WhetstoneError } from "@x/core";

export interface ReadOptions {
  /** The line of the file on which the text starts. Default: 1. */
  readonly firstLine?: number;
  /**
   * Rows of `data` keep as text a number that a double cannot hold, and may have Python's `NaN`. A `prompt` is refused
   * for either, since its id must stand for what the file says. Default: `data`.
   */
  readonly holds?: "data" | "prompt";
}

/** A file's values, and a way back from one of them to its line. */
export interface Parsed {
  readonly data: unknown;
  /** The line of the deepest part of `path` that the file has. */
  lineOf(path: readonly string[]): Promise<number | undefined>;
}

/** What the readers of JSON and YAML share: where a fault is, and how a long number is treated. */
export function sourceOf(text: string, file: string | undefined, { firstLine = 1, holds = "data" }: ReadOptions) {
  function lineAt(offset: number): number {
    const before = offset < text.length ? text.slice(0, offset) : text.trimEnd();
    return firstLine + (before.match(/\r\n?|\n/g)?.length ?? 0);
  }
  function refuse(problem: string, offset?: number, hint?: string): never {
    const place = { file, line: offset === undefined ? undefined : lineAt(offset) };
    throw new WhetstoneError(holds === "data" ? "INVALID_DATA" : "INVALID_PROMPT", problem, { place, hint });
  }
  return {
    lineAt,
    refuse,
    tooDeep(offset: number): never {
      throw new WhetstoneError("LIMIT_EXCEEDED", `A value is nested more than ${limits.nestingDepth} levels deep.`, {
        place: { file, line: lineAt(offset) },
        hint: "Flatten it.",
      });
    },
    /** Whether a number must be kept as the text that it was `written` as. */
    isText(value: number, written: string, offset: number): boolean {
      if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return false;
      if (holds === "data") return true;
      const isLost = !Number.isFinite(value) || (/^[-+]?\d+$/.test(written) && String(value) !== written);
      return isLost && refuse(`${written.slice(0, 40)} cannot be kept as a number.`, offset, "Quote it.");
    },
  };
}

export const shown = (text: string) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
