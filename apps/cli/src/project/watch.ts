import { type FSWatcher, watch } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reportFailure } from "../failure.js";
import type { Outcome } from "../outcome.js";
import { printOutcome } from "../print/outcome.js";
import { writtenReports } from "../report.js";

/** An editor saves a file in several steps. */
const settleMs = 200;

const isInput = /^[^.].*\.(ya?ml|jsonl?|ndjson|[ct]sv|xlsx|parquet|gz|txt|md|prompty?|j2|jinja2?|[cm]?[jt]s|py)$/i;

/**
 * Runs `once` now, and again whenever an input changes in a folder of `files`, which it may add to. Whole folders are
 * watched, since a prompt may include its neighbours and an editor may replace a file. It ends with the process.
 */
export async function watching(once: () => Promise<Outcome>, files: ReadonlySet<string>, json = false): Promise<never> {
  const watchers = new Map<string, FSWatcher>();
  let changed = () => {};
  function watchAll(): void {
    for (const folder of [...files].map((file) => dirname(resolve(file)))) {
      const hear = (_: string, name: string | null) =>
        name && isInput.test(name) && !writtenReports.has(resolve(folder, name)) && changed();
      if (!watchers.has(folder)) watchers.set(folder, watch(folder, hear));
    }
  }

  for (;;) {
    const change = new Promise<void>((resolve) => {
      changed = resolve;
    });
    watchAll();
    await once().then(
      (outcome) => printOutcome(outcome, json),
      (error) => reportFailure(error, json),
    );
    watchAll();
    process.stderr.write("Waiting for a change. Ctrl+C ends it.\n");
    await change;
    await sleep(settleMs);
  }
}
