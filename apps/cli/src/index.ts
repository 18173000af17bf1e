import { workerData } from "node:worker_threads";
import { version } from "../package.json";
import { thenExit } from "./exit.js";

if (workerData?.isWhetstoneBackground) void import("./background/thread.js").then(({ run }) => run());

/** Runs one command line and returns its exit code. The process ends soon after. */
export function main(args: readonly string[]): Promise<number> {
  return thenExit(() => run(args));
}

async function run(args: readonly string[]): Promise<number> {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  // Scripts ask this often, and it needs none of the commands declared.
  if (args.length === 1 && args[0] === "--version") {
    process.stdout.write(`${version}\n`);
    return 0;
  }
  const [{ CommanderError }, { createProgram }] = await Promise.all([import("commander"), import("./program.js")]);
  let exitCode = 0;
  try {
    await createProgram((code) => {
      exitCode = code;
    }).parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const { reportFailure } = await import("./failure.js");
    return reportFailure(error, args.includes("--json"));
  }
}
