import { lookUp } from "@x/core";
import type { RowResult } from "../row-result.js";
import { namedScore } from "../summary/named-scores.js";
import { causeOf } from "../summary/outcomes.js";
import { csvLines } from "./csv.js";
import type { GateResult, Result } from "./gates.js";

type Field = [name: string, read: (side: RowResult, result: Result) => unknown];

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
export const csvReport = (result: Result) => csvOf([{ result, lead: {} }]);

/** As `csvReport`, for several results of one kind. The columns of `lead` tell their lines apart. */
export function csvOf(parts: readonly { result: Result; lead: Readonly<Record<string, string>> }[]): Iterable<string> {
  const rows = parts.flatMap(({ result, lead }) =>
    "pairs" in result
      ? result.pairs.map(({ row, baseline, candidate }) => ({ row, lead, result, sides: [baseline, candidate] }))
      : result.results.map((each) => ({ row: each.row, lead, result: result as Result, sides: [each] })),
  );
  const prefixes = rows[0]?.sides.length === 2 ? ["baseline_", "candidate_"] : [""];
  const names = [...new Set(parts.flatMap(({ result }) => Object.keys(result.scores)))];
  const further: Field[] = [
    ...(names.length > 1 ? names : []).map(
      (name): Field => [
        `score:${name}`,
        (side, { primary }) => (name === primary ? side.score : namedScore(side, name)),
      ],
    ),
    ...(rows.some(({ sides }) => sides[0]?.repeats) ? [["pass_rate", (side) => side.passRate] satisfies Field] : []),
  ];
  const all: Field[] = [...fields, ...further];
  const leads = Object.keys(parts[0]?.lead ?? {});
  const added = prefixes.flatMap((prefix) => all.map(([name]) => prefix + name));
  const columns = new Set<string>();
  for (const { row } of rows) for (const column of Object.keys(row.columns)) columns.add(column);
  const isTaken = (name: string) => added.includes(name) || leads.includes(name);
  const free = (name: string): string => (isTaken(name) || columns.has(name) ? free(`data_${name}`) : name);
  const own = [...columns];

  function* lines() {
    for (const { row, lead, result, sides } of rows) {
      yield [
        ...Object.values(lead),
        ...own.map((column) => lookUp(row.columns, column)),
        ...sides.flatMap((side) => all.map(([, read]) => read(side, result))),
      ];
    }
  }
  return csvLines([...leads, ...own.map((column) => (isTaken(column) ? free(column) : column)), ...added], lines());
}

/** The summary, and under `results` a line for each row. */
export function* jsonReport(result: Result, gates: readonly GateResult[]): Generator<string> {
  const { results: _, pairs: __, fixed: ___, broken: ____, ...summary }: Record<string, unknown> = { ...result };
  const bare = ({ row: _, repeats, ...rest }: RowResult): object => ({ ...rest, repeats: repeats?.map(bare) });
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
