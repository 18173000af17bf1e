import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";

/** Time for what a task did not wait for, such as the last write to its log. */
const graceMs = 1000;

/**
 * Runs a command, and sees that the process ends after it. A user's task or scorer may leave a timer, a socket or a
 * child process, any of which would keep Node running.
 */
export async function thenExit<T>(command: () => Promise<T>): Promise<T> {
  const children = new Set<ChildProcess>();
  subscribe("child_process", (message) => {
    const { process: child } = message as { process: ChildProcess };
    children.add(child.once("exit", () => children.delete(child)));
  });
  try {
    return await command();
  } finally {
    setTimeout(() => exit(children), graceMs).unref();
  }
}

async function exit(children: ReadonlySet<ChildProcess>): Promise<void> {
  // Exiting would drop whatever a slow reader of a pipe has yet to take.
  const unwritten = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
  await Promise.all(unwritten.map((stream) => new Promise((resolve) => stream.write("", resolve))));
  // A child that shares our output would hold the pipe open. One that was given `unref()` is meant to live on.
  for (const child of children) if (Object(child)._handle?.hasRef()) child.kill();
  process.exit();
}
