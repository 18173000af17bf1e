import type { BudgetLimits, RunProgress } from "@x/core";
import { messageOf, type RunKind, WhetstoneError } from "@x/core";
import type { RunsContext } from "./context.js";
import { type Heartbeat, startHeartbeat } from "./heartbeat.js";
import type { Hooked, LiveRun, RunHooks, Watching } from "./hooks.js";
import { createJournal, type Entry, promptOf } from "./journal.js";
import type { Outcome } from "./outcome.js";
import { pruneRuns } from "./prune.js";
import { changeRun, changesFor, kinds, type RunRecord } from "./record.js";

export const cancellation = () => new WhetstoneError("CANCELLED", "The run was cancelled.");

export interface DirectOptions extends Watching<never> {
  readonly budget?: BudgetLimits;
}

/** Performs a run in this process, and stores it from the moment that its input has passed every check. */
export async function runDirectly<Options extends DirectOptions, Result extends Outcome>(
  context: RunsContext,
  kind: RunKind,
  options: Options,
  perform: (options: Hooked<Options>) => Promise<Result>,
): Promise<Result> {
  const id = context.newId();
  const journal = createJournal(context, id);
  const stopping = new AbortController();
  let live: { run: LiveRun; heartbeat: Heartbeat } | undefined;

  const begin: RunHooks["begin"] = async (run, loaded) => {
    const { documents } = context.store;
    const leaseMs = (await context.config()).leaseSeconds * 1000;
    const lease = () => ({ holder: id, until: context.now() + leaseMs });
    const prompts = loaded.map(promptOf);
    const name = prompts.at(-1)?.name ?? prompts[0]?.name;
    if (kind === "improve" && name !== undefined && (await documents.get(kinds.lock, name))) {
      run.warn?.(`A worker is improving "${name}" too.`);
    }
    journal.begin(run, loaded);
    const [at, first] = [context.now(), journal.live()];
    const { calls, tokens, cost } = options.budget ?? {};
    const budget = { calls: finite(calls), tokens: finite(tokens), cost: finite(cost) };
    const head = { id, kind, state: "running", origin: "direct", name, prompts, model: run.model.id, budget } as const;
    const record = { ...head, createdAt: at, startedAt: at, lease: lease(), ...spentBy(run), ...first.fields };
    await documents.write([...changesFor(record), ...first.documents]);
    async function beat() {
      // Nobody else can take this run, so one that was given up for dead simply comes back.
      const alive = { state: "running", endedAt: undefined, error: undefined, lease: lease() } as const;
      const { fields, documents } = journal.live();
      const change = ({ state }: RunRecord) =>
        state === "cancelled" ? undefined : { ...alive, ...spentBy(run), ...fields };
      const latest = await changeRun(context, id, change, documents);
      if (latest?.cancelling || latest?.state === "cancelled") stopping.abort(cancellation());
      return undefined;
    }
    live = { run, heartbeat: startHeartbeat({ leaseMs, beat }) };
  };

  /** What was paid for is returned even if it cannot be stored. */
  async function end(entry: () => Entry | Promise<Entry>): Promise<void> {
    if (!live) return;
    const { run, heartbeat } = live;
    try {
      const { fields, documents } = await Promise.resolve().then(entry).finally(heartbeat.stop);
      await changeRun(context, id, () => ({ ...spentBy(run), ...fields }), documents);
      await pruneRuns(context);
    } catch (error) {
      run.warn?.(`The run could not be stored: ${messageOf(error)}`);
    }
  }

  const signal = options.signal ? AbortSignal.any([options.signal, stopping.signal]) : stopping.signal;
  const onProgress = (progress: RunProgress) => {
    journal.onProgress(progress);
    live?.heartbeat.check();
    options.onProgress?.(progress as never);
  };
  try {
    const result = await perform({
      ...options,
      signal,
      onProgress,
      hooks: { id, begin, onHistory: journal.onHistory, onVersions: journal.onVersions },
    });
    await end(() => journal.done(result));
    return result;
  } catch (error) {
    await end(() => (signal.aborted ? journal.cancelled() : journal.failed(error)));
    throw error;
  }
}

const finite = (limit?: number) => (Number.isFinite(limit) ? limit : undefined);

function spentBy(run: LiveRun): Pick<RunRecord, "calls" | "tokens" | "cost"> {
  const { calls, tokens, cost } = run.report?.() ?? { calls: 0, tokens: 0, cost: null };
  return { calls, tokens, cost };
}
