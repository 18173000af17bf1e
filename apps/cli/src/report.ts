import { resolve } from "node:path";
import { messageOf } from "@x/core";
import type { GateResult, NamedGrid } from "@x/evaluator";
import { type Comparison, checkReportPath, type Evaluation, replaceFile, writeReport } from "@x/evaluator";
import type { Finished, Whetstone } from "@x/integration";
import type { DataFlags } from "./flags.js";
import { withWhetstone } from "./open.js";
import type { Outcome } from "./outcome.js";
import type { Status } from "./print/status.js";

/** The absolute paths of the reports that this process writes. */
export const writtenReports = new Set<string>();

/** Checks `--out` and `--report` before anything is spent. What it returns writes them. */
export async function prepareReport(flags: Partial<DataFlags>, inputs: readonly (string | undefined)[]) {
  const { out = [], report, data, task, scorer = [], prices, db } = flags;
  const keep = [...inputs, data, task, ...scorer.map((each) => each.replace(/^[\w-]+=/, "")), prices, db].flatMap(
    (path) => path ?? [],
  );
  for (const path of out) await checkReportPath(path, { keep });
  for (const path of out) writtenReports.add(resolve(path));
  if (report !== undefined) await checkReportPath(report, { keep, extensions: [".html", ".htm"] });
  // A file that cannot be written after all must cost neither the others nor the printed result.
  const unwritten: string[] = [];

  return {
    /** Performs the run, and writes its page while the store is still open. */
    perform<Result extends { readonly run?: string }>(use: (whetstone: Whetstone, status: Status) => Promise<Result>) {
      return withWhetstone(flags, async (whetstone, status) => {
        const result = await use(whetstone, status);
        if (report === undefined || result.run === undefined) return result;
        await writePage(report, whetstone, result.run, status).catch((error) =>
          unwritten.push(`${report}: It cannot be written (${messageOf(error)}).`),
        );
        return result;
      });
    },
    async finish(
      result: ((Evaluation | Comparison) & Pick<Finished, "gates">) | readonly NamedGrid[],
      outcome: Outcome,
    ): Promise<Outcome> {
      const { gates = [] } = "rows" in result ? result : {};
      for (const path of out)
        await writeReport(path, result, { gates }).catch((error) => unwritten.push(messageOf(error)));
      return {
        ...outcome,
        text: [
          outcome.text,
          ...gates.flatMap(({ condition, failure }) => (failure ? [] : `Gate passed: --fail-on ${condition}`)),
        ].join("\n"),
        failure: [outcome.failure, ...gateFailures(gates), ...unwritten].filter(Boolean).join("\n") || undefined,
      };
    },
  };
}

export const gateFailures = (gates: readonly GateResult[] = []) =>
  gates.flatMap(({ condition, failure }) => (failure ? `--fail-on ${condition}: ${failure}` : []));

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
  await replaceFile(path, reportPage(run, pages()));
}
