import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { within } from "@x/core";

export interface ProcessOptions {
  /** What to call it in errors, such as "The task". */
  readonly title: string;
  /** A command line for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  /** It is taken to hang after this long with no sign of work. */
  readonly idleMs: number;
  /** When it last waited for a call of ours to end, which is now while one is under way. */
  readonly lastServed?: () => number;
}

export type Line = Record<string, unknown>;

/** One process that answers each JSON line on its stdin with a line of the same `id` on its stdout. */
export interface LineProcess {
  /** It fails with a `Breakdown` if the process ends first. */
  ask(line: Line): Promise<Line>;
  readonly isAlive: boolean;
  close(): Promise<void>;
}

/** The end of a process that still owed replies. */
export class Breakdown extends Error {
  constructor(
    message: string,
    readonly kind: "crash" | "hang" | "noise",
    readonly unanswered: number,
  ) {
    super(message);
  }
}

/**
 * Runs its arguments beside a watcher that kills the whole group once descriptor 3 closes. The system closes that when
 * this process ends in any way, so not even `kill -9` leaves the command or its children behind.
 */
const watched = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

const longestLine = 32 * 2 ** 20;

function launch(command: ProcessOptions["command"]): ChildProcess {
  const env = { ...process.env, PYTHONUNBUFFERED: "1", WHETSTONE_IN_TASK: "1" };
  const [program = "", ...args] = [command].flat();
  if (process.platform === "win32") return spawn(program, args, { env, shell: typeof command === "string" });
  const words = typeof command === "string" ? ["sh", "-c", command] : command;
  return spawn("sh", ["-c", watched, "sh", ...words], { env, detached: true, stdio: ["pipe", "pipe", "pipe", "pipe"] });
}

export function startProcess({ title, command, idleMs, lastServed }: ProcessOptions): LineProcess {
  const child = launch(command);
  const waiting = new Map<string, { resolve(line: Line): void; reject(error: Error): void }>();
  let [count, stderr, lastHeard] = [0, "", 0];
  let ending: Promise<void> | undefined;
  const closed = once(child, "close").catch(() => {});

  function end(cause: Breakdown["kind"], problem: string): Promise<void> {
    ending ??= (async () => {
      clearInterval(watch);
      if (child.stdio[3]) child.stdio[3].destroy();
      else child.kill();
      // Its last words, and replies that it wrote just before its end, may still be on their way.
      await within(1000, closed);
      for (const stream of child.stdio) stream?.destroy();
      const said = stderr.trim() ? ` Its stderr ends:\n${stderr.trim()}` : " It wrote nothing to stderr.";
      const breakdown = new Breakdown(`${title} ${problem}.${said}`, cause, waiting.size);
      for (const { reject } of waiting.values()) reject(breakdown);
      waiting.clear();
    })();
    return ending;
  }

  function hear(text: string): void {
    if (text.trim() === "") return;
    const line = lineIn(text);
    const id = typeof line?.id === "object" ? "" : String(line?.id);
    const asker = waiting.get(id);
    if (!line || !asker)
      return void end("noise", `printed a line that is no reply to a row: ${JSON.stringify(text.slice(0, 200))}`);
    lastHeard = performance.now();
    waiting.delete(id);
    asker.resolve(line);
  }

  const watch = setInterval(
    () => {
      if (waiting.size === 0 || performance.now() - Math.max(lastHeard, lastServed?.() ?? 0) < idleMs) return;
      void end("hang", `gave no reply and made no call for ${idleMs / 1000} seconds`);
    },
    Math.min(1000, idleMs / 4),
  );
  child.on("error", (error) => end("crash", `could not be started (${error.message})`));
  child.on("exit", (code, signal) => end("crash", `ended with ${signal ?? `exit code ${code}`} before it replied`));
  // A write to a process that has ended fails, and its exit tells of that.
  child.stdin?.on("error", () => {});
  child.stderr?.setEncoding("utf8").on("data", (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  let unended = 0;
  child.stdout?.on("data", (bytes: Buffer) => {
    unended = bytes.includes("\n") ? 0 : unended + bytes.length;
    if (unended <= longestLine) return;
    child.stdout?.destroy();
    void end("noise", `printed a line of over ${longestLine / 2 ** 20} MiB`);
  });
  if (child.stdout) createInterface({ input: child.stdout, crlfDelay: Infinity }).on("line", hear);

  return {
    ask: (line) =>
      new Promise((resolve, reject) => {
        if (waiting.size === 0) lastHeard = performance.now();
        const id = String(++count);
        waiting.set(id, { resolve, reject });
        child.stdin?.write(`${JSON.stringify({ id, ...line })}\n`);
      }),
    get isAlive() {
      return ending === undefined;
    },
    async close() {
      child.stdin?.end();
      if (waiting.size === 0) await within(2000, closed);
      await end("crash", "was stopped");
    },
  };
}

function lineIn(text: string): Line | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}
