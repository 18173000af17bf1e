import { lookUp } from "@x/core";
import type { RowResult } from "../row-result.js";
import { causeOf } from "../summary/outcomes.js";
import { csvLines } from "./csv.js";
import type { GateResult, Result } from "./gates.js";

const fields = Object.entries<(result: RowResult) => unknown>({
  output: (result) => result.output,
  score: (result) => result.score,
  reason: (result) => result.reason,
  error: ({ error, failure }) => (error ?? failure)?.message,
  tokens: ({ usage }) => usage && usage.inputTokens + usage.outputTokens,
  cost: (result) => result.cost,
  latency_ms: (result) => result.latencyMs,
  trace: (result) => result.trace,
  outcome: ({ error, failure }) => (error ? "failed-by-provider" : failure ? "failed-by-prompt" : "answered"),
  cause: causeOf,
});

/** A line for each row: the data's own columns, then what came of it. */
export function csvReport(result: Result): Iterable<string> {
  const [prefixes, rows] =
    "pairs" in result
      ? [
          ["baseline_", "candidate_"],
          result.pairs.map(({ row, baseline, candidate }) => ({ row, sides: [baseline, candidate] })),
        ]
      : [[""], result.results.map((each) => ({ row: each.row, sides: [each] }))];
  const added = prefixes.flatMap((prefix) => fields.map(([name]) => prefix + name));
  const columns = new Set<string>();
  for (const { row } of rows) for (const column of Object.keys(row.columns)) columns.add(column);
  const free = (name: string): string => (added.includes(name) || columns.has(name) ? free(`data_${name}`) : name);
  const own = [...columns];

  function* lines() {
    for (const { row, sides } of rows) {
      yield [
        ...own.map((column) => lookUp(row.columns, column)),
        ...sides.flatMap((side) => fields.map(([, read]) => read(side))),
      ];
    }
  }
  return csvLines([...own.map((column) => (added.includes(column) ? free(column) : column)), ...added], lines());
}

/** The summary, and under `results` a line for each row. */
export function* jsonReport(result: Result, gates: readonly GateResult[]): Generator<string> {
  const { results: _, pairs: __, fixed: ___, broken: ____, ...summary }: Record<string, unknown> = { ...result };
  const bare = ({ row: _, ...rest }: RowResult) => rest;
  yield `${JSON.stringify({ ...summary, gates }).slice(0, -1)},"results":[`;
  let separator = "\n";
  for (const each of "pairs" in result ? result.pairs : result.results) {
    const { place, columns, expected } = each.row;
    const outcome =
      "baseline" in each ? { baseline: bare(each.baseline), candidate: bare(each.candidate) } : bare(each);
    yield separator + JSON.stringify({ place, columns, expected, ...outcome });
    separator = ",\n";
  }
  yield "\n]}\n";
}
