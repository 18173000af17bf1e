import { untilAborted, WhetstoneError } from "@x/core";
import { Breakdown, type Line, type LineProcess, type ProcessOptions, startProcess } from "./process.js";

/** A command that answers lines, and is started again if a row brings it down. */
export interface Worker {
  /** The reply, unless that has an `error`. */
  ask(line: Line, signal?: AbortSignal): Promise<Line>;
  close(): Promise<void>;
}

/** After this many breakdowns with no reply between them, no other row would fare better. */
const mostBreakdowns = 3;

const hints = {
  crash: "Every call so far is cached, so running again after a fix repeats none.",
  hang: "Flush stdout after each reply, and do not wait for the end of stdin. --timeout allows more time.",
  noise: 'Each line on stdout must be a reply such as {"id": "1", "output": "…"}. Print all else to stderr.',
};

export function createWorker(options: ProcessOptions, code: "TASK_FAILED" | "SCORER_FAILED"): Worker {
  let current: LineProcess | undefined;
  let [hasReplied, isClosed] = [false, false];
  const breakdowns = new Set<Breakdown>();
  let fatal: Error | undefined;
  /** The rows that were under way in a breakdown are sent again one by one, so that only the guilty one fails. */
  let alone: Promise<unknown> = Promise.resolve();

  async function send(line: Line): Promise<Line> {
    if (fatal || isClosed) throw fatal ?? new Error("The run has ended.");
    if (!current?.isAlive) current = startProcess(options);
    try {
      const reply = await current.ask(line);
      hasReplied = true;
      breakdowns.clear();
      return reply;
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
      const { kind: cause, message } = error;
      if (breakdowns.add(error).size >= mostBreakdowns || cause === "noise" || (cause === "hang" && !hasReplied)) {
        fatal ??= Object.assign(new WhetstoneError(code, message, { hint: hints[cause] }), { endsRun: true });
      }
      throw fatal ?? error;
    }
  }

  async function answer(line: Line): Promise<Line> {
    for (let seen: unknown; seen !== alone; await seen) seen = alone;
    const reply = await send(line).catch((error) => {
      if (!(error instanceof Breakdown) || error.unanswered < 2) throw error;
      const again = alone.then(() => send(line));
      alone = again.catch(() => {});
      return again;
    });
    if (reply.error === undefined || reply.error === null) return reply;
    throw new Error(typeof reply.error === "string" ? reply.error : JSON.stringify(reply.error));
  }

  return {
    ask: (line, signal) => untilAborted(answer(line), signal),
    async close() {
      isClosed = true;
      await current?.close();
    },
  };
}
