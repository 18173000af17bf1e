import type { Page } from "@x/core";
import type { Whetstone } from "@x/integration";
import { budget, type Write } from "./shared.js";

export async function everything<T>(
  read: (page: { limit: number; cursor?: string }) => Promise<Page<T>>,
): Promise<T[]> {
  const items: T[] = [];
  for (let cursor: string | undefined; ; ) {
    const page = await read({ limit: 1000, cursor });
    items.push(...page.items);
    cursor = page.next;
    if (!cursor) return items;
  }
}

/** Sets what the applications were told, and what the model's server counted, against what the store holds. */
export async function audit(whetstone: Whetstone, writes: readonly Write[], calls: ReadonlyMap<string, number>) {
  const { records, runs, improvements } = whetstone;
  const allRuns = await everything(runs.list);
  const queued = allRuns.filter(({ origin }) => origin === "queue");
  const markOfRun = async ({ id }: { id: string }) =>
    String((await runs.rows(id, { limit: 1 })).items[0]?.input.text).split("/")[1] ??
    writes.find((write) => write.id === id)?.mark;
  const stored = {
    execution: (await everything(records.executions)).map(({ input }) => input?.text),
    feedback: (await everything(records.list)).map(({ comment }) => comment),
    commit: (await whetstone.prompts.log("notes")).map(({ message }) => message),
    run: await Promise.all(queued.map(markOfRun)),
  };
  const table = Object.entries(stored).map(([kind, all]) => {
    const marks = all.filter((mark) => mark !== undefined);
    const distinct = new Set<unknown>(marks);
    const acknowledged = writes.filter((write) => write.kind === kind);
    const lost = acknowledged.filter(({ mark }) => !distinct.has(mark)).length;
    return {
      kind,
      acknowledged: acknowledged.length,
      stored: marks.length,
      lost,
      doubled: marks.length - distinct.size,
    };
  });

  const problems = table
    .filter(({ acknowledged, lost, doubled }) => acknowledged === 0 || lost + doubled > 0)
    .map((row) => JSON.stringify(row));
  for (const { mark, id } of writes.filter(({ kind }) => kind === "run")) {
    const [sent, charged] = [calls.get(mark) ?? 0, queued.find((run) => run.id === id)?.calls ?? 0];
    if (sent > charged || charged > budget.calls)
      problems.push(`Run ${mark} made ${sent} calls and was charged ${charged}.`);
  }
  for (const { id, state } of allRuns)
    if (state === "queued" || state === "running") problems.push(`Run ${id} is still ${state}.`);
  const decided = (await everything(improvements.decisions)).filter(({ action }) => action !== "passed-over");
  const own = allRuns.filter(({ origin }) => origin === "self-improvement");
  for (const { id } of own) {
    const count = decided.filter(({ run }) => run === id).length;
    if (count !== 2)
      problems.push(`Run ${id} has ${count} decisions, where it should be queued once and concluded once.`);
  }
  problems.push(...(await whetstone.verify()).faults.map((fault) => JSON.stringify(fault)));
  return { table, problems, runs: allRuns, selfImprovements: own.length };
}
