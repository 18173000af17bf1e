import { dirname } from "node:path";
import { asText, type Embedder, isWhetstoneError, type Place, type Variables, WhetstoneError } from "@x/core";
import { mean, sum } from "@x/stats";
import type { Table } from "../data/table.js";
import type { ScorerInput } from "../scorers/scorer.js";
import { type Scorer, scorerOf } from "../scorers/scorer.js";
import { type Assertion, amount, fileRefused, judgedTypes, readAssertion } from "./assertion.js";
import type { Check, Finding } from "./check.js";
import { type CheckOptions, checkOf } from "./checks.js";
import { transformOf } from "./code-checks.js";
import { isAssertionColumn, isBlank, unsupported } from "./columns.js";

export interface AssertionOptions extends CheckOptions {
  readonly onWarning?: (warning: string) => void;
}

interface Part {
  readonly assertion: Assertion;
  /** An `assert-set` has members in place of a check. */
  readonly check?: Check;
  readonly members?: readonly Part[];
  readonly calls: number;
}

/** The scores of one row's assertions, by the metric that they name. */
type Metrics = Map<string, number[]>;

/**
 * Scores 1 where a row passes its promptfoo assertions, and gives each named metric as a further score. Every assertion
 * of `tables` is checked here, so that one that cannot run is refused before a call is spent.
 */
export async function assertionScorer(tables: readonly Table[], options: AssertionOptions = {}): Promise<Scorer> {
  let embedder: Embedder | undefined;
  const { embedder: load, code } = options;
  const shared = {
    embedder: load && (async () => (embedder ??= await load())),
    code,
    folder: dirname(tables[0]?.file ?? ""),
  };
  // Rows mostly share their assertions, and a schema is slow to compile.
  const checks = new Map<string, Check>();
  const transforms = new Map<string, Awaited<ReturnType<typeof transformOf>>>();

  async function transforming(source?: string) {
    if (source !== undefined && !transforms.has(source)) transforms.set(source, await transformOf(source, shared));
    return transforms.get(source as string) ?? (async (input: ScorerInput) => input);
  }

  async function partOf(assertion: Assertion): Promise<Part> {
    await transforming(assertion.transform);
    if (assertion.type === "assert-set") {
      const members = await Promise.all((assertion.members ?? []).map(partOf));
      return { assertion, members, calls: sum(members.map(({ calls }) => calls)) };
    }
    const key = JSON.stringify(assertion);
    const check = checks.get(key) ?? (await checkOf(assertion, shared));
    checks.set(key, check);
    return { assertion, check, calls: judgedTypes[assertion.type] ?? 0 };
  }

  async function testOf(columns: Variables, place: Place = {}) {
    const parts: Part[] = [];
    let [threshold, transform] = [undefined as number | undefined, await transforming()];
    for (const [field, cell] of Object.entries(columns)) {
      if (isBlank(cell)) continue;
      try {
        if (field === "__threshold") threshold = amount(cell, "threshold");
        else if (field === "__transform") transform = await transforming(asText(cell));
        else if (field === "__providerOutput" || field.startsWith("__config:")) throw unsupported(`column "${field}"`);
        else if (field === "__provider" || field === "__settings")
          throw unsupported(
            `${field.slice(2)} of a test`,
            undefined,
            "Remove it, or run the whole configuration with `whetstone test`.",
          );
        else if (isAssertionColumn(field)) parts.push(await partOf(assertionIn(cell, columns)));
        else if (typeof cell === "string" && cell.startsWith("file://") && !field.startsWith("__"))
          throw fileRefused(cell);
      } catch (error) {
        if (!isWhetstoneError(error)) throw error;
        throw new WhetstoneError(error.code, error.problem, {
          place: { ...place, field },
          hint: error.hint,
          cause: error,
        });
      }
    }
    return { parts, threshold, transform };
  }

  /** The weighted mean of the parts, and whether all hold or it reaches the threshold. */
  async function judge(
    parts: readonly Part[],
    threshold: number | undefined,
    input: ScorerInput,
    metrics: Metrics,
  ): Promise<Finding> {
    const failures: string[] = [];
    let [points, weights] = [0, 0];
    for (const { assertion, check, members = [] } of parts) {
      const { negated, weight, metric } = assertion;
      // An assertion without weight only feeds its metric.
      if (weight === 0 && metric === undefined) continue;
      const seen = await (await transforming(assertion.transform))(input);
      const found = check ? await check.run(seen) : await judge(members, assertion.threshold, seen, metrics);
      const { holds, score = Number(holds), detail, isBroken } = found;
      const earned = negated && !isBroken ? 1 - score : score;
      if (metric !== undefined) metrics.set(metric, [...(metrics.get(metric) ?? []), Math.min(1, Math.max(0, earned))]);
      [points, weights] = [points + weight * earned, weights + weight];
      if (weight > 0 && (isBroken || holds === negated))
        failures.push(check ? `The answer should ${negated ? "not " : ""}${check.demand}.` : "", detail ?? "");
    }
    const [score, detail] = [weights > 0 ? points / weights : 0, failures.filter(Boolean).join(" ") || undefined];
    if (threshold === undefined || parts.length === 0) return { holds: failures.length === 0, score, detail };
    if (score >= threshold) return { holds: true, score, detail };
    return {
      holds: false,
      score,
      detail: `The assertions score ${score.toFixed(2)}, and ${threshold} passes. ${detail ?? ""}`.trim(),
    };
  }

  let calls = 0;
  for (const { records } of tables) {
    let bare = 0;
    for (const { values, place } of records) {
      const { parts } = await testOf(values, place);
      calls = Math.max(calls, sum(parts.map((part) => part.calls)));
      if (parts.length === 0) bare++;
    }
    if (bare > 0)
      options.onWarning?.(`${bare} of the ${records.length} rows have no assertion, so any answer passes them.`);
  }

  return scorerOf(embedder ? `assertions:${embedder.id}` : "assertions", { calls, names }, async (input) => {
    const { parts, threshold, transform } = await testOf(input.columns);
    const metrics: Metrics = new Map();
    const { holds, detail } = await judge(parts, threshold, await transform(input), metrics);
    const scores = metrics.size > 0 && {
      scores: Object.fromEntries([...metrics].map(([name, values]) => [name, mean(values)])),
    };
    return { score: Number(holds), reason: detail, ...scores };
  });
}

/** In a CSV file, the column `__metric` names the metric of every assertion in its row. */
function assertionIn(cell: unknown, columns: Variables): Assertion {
  const assertion = readAssertion(cell, columns);
  return isBlank(columns.__metric) ? assertion : { ...assertion, metric: assertion.metric ?? asText(columns.__metric) };
}

function names({ columns }: Pick<ScorerInput, "columns">): string[] {
  const metricsOf = ({ metric, members = [] }: Assertion): string[] => [
    ...(metric === undefined ? [] : [metric]),
    ...members.flatMap(metricsOf),
  ];
  return Object.entries(columns).flatMap(([field, cell]) =>
    isAssertionColumn(field) && !isBlank(cell) ? metricsOf(assertionIn(cell, columns)) : [],
  );
}
