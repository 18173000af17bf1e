import type { Context, Script } from "node:vm";
import { WhetstoneError } from "@x/core";

let runner: { readonly context: Context; readonly script: Script } | undefined;

/**
 * Stops work on a schema that a pattern or a reference has made endless, which would hold up a whole server.
 * The work must be safe to repeat: it gets another try where the time went by while the process was not running.
 * A host without Node's `vm` module, such as an edge host, has no way to stop it other than its own limit on CPU time.
 */
export function interruptible<T>(what: string, ms: number, work: () => T): T {
  const vm = globalThis.process?.getBuiltinModule?.("node:vm");
  if (!vm) return work();
  runner ??= { context: vm.createContext({}), script: new vm.Script("work()") };
  const { context, script } = runner;
  const start = process.cpuUsage();
  for (;;) {
    context.work = work;
    try {
      return script.runInContext(context, { timeout: ms });
    } catch (error) {
      const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      if (!isLate && !(error instanceof RangeError)) throw error;
      if (isLate && process.cpuUsage(start).user / 1000 < ms / 2) continue;
      throw new WhetstoneError("LIMIT_EXCEEDED", `${what} ${isLate ? `took over ${ms} ms` : "went too deep"}.`, {
        hint: 'Look for a repetition inside a repetition, such as (a+)+, or a "$ref" that leads back to itself.',
      });
    } finally {
      context.work = undefined;
    }
  }
}
