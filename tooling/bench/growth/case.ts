import { readFileSync, writeFileSync } from "node:fs";

export interface Case {
  /** The work, and what `size` counts. */
  readonly name: string;
  readonly size: number;
  /** The job itself takes the product of two lengths. */
  readonly isQuadratic?: boolean;
  /** Writes an input at a path that starts with `stem`, and returns the path. */
  write(stem: string, size: number): string | Promise<string>;
  /** Imports no more than the work needs. */
  load(): Promise<(path: string) => unknown>;
}

/** A case whose input is one file. */
export function fileCase(
  name: string,
  size: number,
  extension: string,
  content: (size: number) => string | Uint8Array | Promise<Uint8Array>,
  load: Case["load"],
): Case {
  async function write(stem: string, count: number): Promise<string> {
    writeFileSync(stem + extension, await content(count));
    return stem + extension;
  }
  return { name, size, write, load };
}

/** A case whose input is a few texts. */
export function textCase(
  name: string,
  size: number,
  texts: (size: number) => string[],
  load: () => Promise<(...texts: string[]) => unknown>,
): Case {
  return fileCase(
    name,
    size,
    ".txt",
    (count) => texts(count).join("\0"),
    async () => {
      const run = await load();
      return (path) => run(...readFileSync(path, "utf8").split("\0"));
    },
  );
}

export const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));
export const lines = (count: number, make: (at: number) => string): string => `${times(count, make).join("\n")}\n`;
export const sentence = (at: number): string => `Order ${at} came late and the café was charged twice.`;
/** One line of about this many characters. */
export const prose = (length: number): string => times(Math.ceil(length / 50), sentence).join(" ");
