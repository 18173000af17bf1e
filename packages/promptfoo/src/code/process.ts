import { execFile } from "node:child_process";
import { WhetstoneError } from "@x/core";

const timeoutMs = 120_000;

/** Runs a program with no shell, and returns what it printed. Where it fails, the error has the end of its stderr. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: { cwd: string; input?: string; signal?: AbortSignal },
): Promise<string> {
  const { cwd, input = "", signal } = options;
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { cwd, signal, timeout: timeoutMs, maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === "ENOENT")
          reject(
            new WhetstoneError("RUNTIME_MISSING", `The program "${program}" was not found.`, {
              hint: "Install it, or put it on the PATH.",
            }),
          );
        else if (signal?.aborted) reject(signal.reason);
        else
          reject(
            new Error(
              error.killed
                ? `${program} took over ${timeoutMs / 1000} seconds.`
                : stderr.trim().slice(-500) || `${program} ended with ${error.code}.`,
            ),
          );
      },
    );
    // A program need not read its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}
