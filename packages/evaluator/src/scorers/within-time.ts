import { type Context, createContext, Script } from "node:vm";
import { limits, WhetstoneError } from "@x/core";

let timed: { context: Context; script: Script } | undefined;

/**
 * Runs matching that a pattern or a schema can make exponential. `vm` serves only as the one way to interrupt it;
 * a linear engine would refuse the lookarounds that people's patterns use.
 */
export function withinTime<T>(what: string, work: () => T): T {
  timed ??= { context: createContext({}), script: new Script("work()") };
  timed.context.work = work;
  try {
    return timed.script.runInContext(timed.context, { timeout: limits.matchMs });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    // This code ends the run. As a row's error, every other row could take as long again.
    throw new WhetstoneError("INVALID_DATA", `${what} took over ${limits.matchMs / 1000} seconds on one answer.`, {
      hint: "Rewrite it without a repetition inside a repetition, such as (a+)+.",
    });
  } finally {
    timed.context.work = undefined;
  }
}
