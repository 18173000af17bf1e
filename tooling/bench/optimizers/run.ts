// Our optimisers beside DSPy's and Ax's, through one counting endpoint. See --help and apps/docs/benchmarks.md.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWhetstoneError } from "@x/core";
import { mean } from "@x/stats";
import { type Cell, runCell } from "./cell.js";
import { keepPeers, readCell, readCells, restorePeers, writeCell } from "./cell-files.js";
import { startEndpoint } from "./endpoint.js";
import { markdownOf } from "./markdown.js";
import { allMethods } from "./methods/all.js";
import { openDspy } from "./methods/dspy.js";
import type { Method } from "./methods/method.js";
import { type Options, readOptions, refuse, usage } from "./options.js";
import { plotOf } from "./plot.js";
import { openSuite, type Suite } from "./suite.js";
import { summarize } from "./summary.js";

function choose(methods: readonly Method[], list: string): Method[] {
  const sets = new Map<string, readonly Method[]>([
    ["all", methods],
    ["ours", methods.filter(({ side }) => side === "ours")],
    ["peers", methods.filter(({ side }) => side !== "ours")],
    ["none", []],
    ...methods.map((method) => [method.name, [method]] as const),
  ]);
  const named = (name: string) => sets.get(name) ?? refuse(`"${name}" is none of ${[...sets.keys()].join(", ")}.`);
  return [...new Set(list.split(",").flatMap(named))];
}

async function runCells(suite: Suite, methods: readonly Method[], options: Options): Promise<void> {
  const { redo, concurrency } = options;
  const isDone = (cell?: Cell) => cell && "holdout" in cell;
  const trials = Array.from({ length: options.seeds }, (_, at) => options.firstSeed + at).flatMap((seed) =>
    suite
      .trials(seed)
      .filter(({ task }) => options.tasks?.split(",").includes(task.name) ?? true)
      .map((trial) => ({ ...trial, seed })),
  );
  const endpoint = await startEndpoint();
  try {
    for (const method of methods) {
      for (const budget of method.kind === "search" ? options.budgets : [0]) {
        for (const trial of trials) {
          const key = { task: trial.task.name, method: method.name, budget, seed: trial.seed };
          if (!redo && isDone(readCell(suite.folder, key))) continue;
          const cell = await runCell(method, { ...trial, endpoint, budget, concurrency });
          writeCell(suite.folder, cell);
          const outcome =
            "failure" in cell
              ? `failed: ${cell.failure}`
              : `${cell.search.calls} calls, ${(100 * mean(cell.holdout.scores)).toFixed(1)}%`;
          console.error(`${key.method}, budget ${budget}, ${key.task}, seed ${key.seed}: ${outcome}`);
        }
      }
    }
  } finally {
    await endpoint.close();
  }
}

async function main(options: Options): Promise<void> {
  const dspy = openDspy(options.adapter);
  const methods = choose(allMethods(dspy), options.methods);
  const suite = await openSuite(options);
  restorePeers(suite.folder);
  try {
    await runCells(suite, methods, options);
  } finally {
    dspy.close();
    await suite.close();
  }
  if (options.keep) keepPeers(suite.folder);
  const summary = summarize(readCells(suite.folder));
  const markdown = markdownOf(suite.title, summary);
  writeFileSync(join(suite.folder, "report.md"), `${markdown}\n`);
  writeFileSync(join(suite.folder, "report.json"), `${JSON.stringify({ model: suite.title, ...summary }, null, 2)}\n`);
  writeFileSync(join(suite.folder, "plot.svg"), plotOf(suite.title, summary));
  console.log(markdown);
  console.error(`The cells, report.md, report.json and plot.svg are in ${suite.folder}`);
  if (summary.lines.some((line) => line.failures.length > 0)) process.exitCode = 1;
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options.help) console.log(usage);
  else await main(options);
} catch (error) {
  if (!isWhetstoneError(error)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
