import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { messageOf } from "@x/core";
import { type Comparison, checkReportPath, createGates, type Evaluation, writeReport } from "@x/evaluator";
import type { Whetstone } from "@x/integration";
import type { DataFlags } from "./flags.js";
import { withWhetstone } from "./open.js";
import type { Outcome } from "./outcome.js";
import type { Status } from "./print/status.js";

interface Run {
  readonly comparing: boolean;
  readonly margin?: number;
  /** What the command reads besides the files of its common flags. No report may overwrite one. */
  readonly inputs: readonly (string | undefined)[];
}

/** Checks `--out`, `--report` and `--fail-on` before anything is spent. What it returns carries them out. */
export async function prepareReport(flags: DataFlags, { inputs, ...run }: Run) {
  const { out = [], report, failOn = [], data, task, scorer, prices, db } = flags;
  const conditions = failOn.flatMap((list) => list.split(",")).map((condition) => condition.trim());
  const test = createGates(conditions, run);
  const keep = [...inputs, data, task, scorer, prices, db].flatMap((path) => path ?? []);
  for (const path of out) await checkReportPath(path, { keep });
  if (report !== undefined) await checkReportPath(report, { keep, extensions: [".html", ".htm"] });
  // A file that cannot be written after all must cost neither the others nor the printed result.
  const unwritten: string[] = [];

  return {
    /** Performs the run, and writes its page while the store is still open. */
    perform<Result extends { readonly run: string }>(use: (whetstone: Whetstone, status: Status) => Promise<Result>) {
      return withWhetstone(flags, async (whetstone, status) => {
        const result = await use(whetstone, status);
        if (report === undefined) return result;
        await writePage(report, whetstone, result.run, status).catch((error) =>
          unwritten.push(`${report}: It cannot be written (${messageOf(error)}).`),
        );
        return result;
      });
    },
    async finish(result: Evaluation | Comparison, outcome: Outcome): Promise<Outcome> {
      const gates = test(result);
      const failures = gates.flatMap(({ condition, failure }) => (failure ? `--fail-on ${condition}: ${failure}` : []));
      for (const path of out)
        await writeReport(path, result, { gates }).catch((error) => unwritten.push(messageOf(error)));
      return {
        ...outcome,
        json: gates.length > 0 ? { ...outcome.json, gates } : outcome.json,
        failure: [outcome.failure, ...failures, ...unwritten].filter(Boolean).join("\n") || undefined,
      };
    },
  };
}

async function writePage(path: string, { runs }: Whetstone, id: string, status: Status): Promise<void> {
  const run = await runs.get(id);
  if (!run.result) throw new Error("the run was not stored");
  if (run.rowsPruned) status.warn(`${path} will have no rows, since the setting runs.keepRows keeps none.`);
  async function* pages() {
    let cursor: string | undefined;
    do {
      const page = await runs.rows(id, { limit: 500, cursor });
      yield page;
      cursor = page.next;
    } while (cursor);
  }
  const { reportPage } = await import("@x/dashboard");
  await pipeline(reportPage(run, pages()), createWriteStream(path));
}
