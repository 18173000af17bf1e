import { join } from "node:path";
import { type Block, root } from "./pages.js";

export const python = join(root, ".tools/python-checks/bin/python");

export interface Program {
  readonly command: readonly [string, ...string[]];
  readonly extension: string;
  readonly source: string;
}

/** For each shell variable that a reader would fill in, such as an id, the expression that gives it. */
export type Given = Readonly<Record<string, string>>;

// curl counts an HTTP error as success unless told otherwise. A block's variables are kept for the next.
const shellStart = [
  "set -aeuo pipefail",
  `trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR`,
  `trap 'node -p "JSON.stringify(process.env)" >"$HOME/env.json"' EXIT`,
  'curl() { command curl --silent --show-error --fail-with-body "$@"; }',
].join("; ");

/** Makes a program of a block. Its lines keep their numbers, so that a stack trace points into the page. */
export function programOf({ language, code, line }: Block, given: Given): Program | undefined {
  const after = (start: string, rest = code) => `${start}${"\n".repeat(Math.max(line - 1, 1))}${rest}`;

  if (language === "sh") {
    const variables = Object.entries(given).filter(([name]) => code.includes(`"$${name}"`));
    const filled = variables.reduce((text, [name, value]) => text.replaceAll(`"$${name}"`, () => `"${value}"`), code);
    return { command: ["bash"], extension: "sh", source: after(shellStart, filled) };
  }
  if (language === "console") {
    const commands = code.replace(/^(?:\$ (.*)|.*)$/gm, "$1");
    return { command: ["bash"], extension: "sh", source: after(shellStart, commands) };
  }
  if (language === "python") return { command: [python], extension: "py", source: after("") };
  if (language === "js" || language === "ts") {
    const command = [process.execPath, ...(language === "ts" ? ["--import", "tsx"] : [])] as const;
    return { command, extension: `m${language}`, source: after("") };
  }
  return undefined;
}

/** The lines that a `console` block says are printed. `...` stands for any others. */
export function promisedBy({ language, code }: Block): string[] {
  return language === "console" ? code.split("\n").filter((line) => !/^(\$ .*|\.\.\.|)$/.test(line)) : [];
}
