import { existsSync } from "node:fs";
import type { PromptSource } from "@x/integration";
import { isPromptFile } from "@x/versioning";

/** An argument is a file when it has a prompt file's extension, or is an existing path with some other extension. */
export function promptSource(argument: string): string | Extract<PromptSource, { file: string }> {
  return isPromptFile(argument) || (/\.\w+$/.test(argument) && existsSync(argument)) ? { file: argument } : argument;
}
