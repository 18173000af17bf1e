import { type Embedder, isWhetstoneError, type Place, type Variables, WhetstoneError } from "@x/core";
import type { Table } from "../data/table.js";
import { type Scorer, scorerOf } from "../scorers/scorer.js";
import { type Assertion, amount, codeRefused, readAssertion } from "./assertion.js";
import { type Check, type CheckOptions, checkOf } from "./checks.js";
import { isAssertionColumn, isBlank, unsupported } from "./columns.js";

export interface AssertionOptions extends CheckOptions {
  readonly onWarning?: (warning: string) => void;
}

/**
 * Scores 1 where a row passes its promptfoo assertions. Every assertion of `tables` is checked here, so that one that
 * cannot run is refused before a call is spent.
 */
export async function assertionScorer(tables: readonly Table[], options: AssertionOptions = {}): Promise<Scorer> {
  let embedder: Embedder | undefined;
  const { embedder: load } = options;
  const shared = { embedder: load && (async () => (embedder ??= await load())) };
  // Rows mostly share their assertions, and a schema is slow to compile.
  const checks = new Map<string, Check>();

  async function testOf(columns: Variables, place: Place = {}) {
    const parts: { assertion: Assertion; check: Check }[] = [];
    let threshold: number | undefined;
    for (const [field, cell] of Object.entries(columns)) {
      if (isBlank(cell)) continue;
      try {
        if (field === "__threshold") threshold = amount(cell, "threshold");
        else if (field === "__providerOutput" || field.startsWith("__config:")) throw unsupported(`column "${field}"`);
        else if (isAssertionColumn(field)) {
          const assertion = readAssertion(cell, columns);
          const key = JSON.stringify(assertion);
          const check = checks.get(key) ?? (await checkOf(assertion, shared));
          checks.set(key, check);
          parts.push({ assertion, check });
        } else if (typeof cell === "string" && cell.startsWith("file://") && !field.startsWith("__"))
          throw codeRefused("file://");
      } catch (error) {
        if (!isWhetstoneError(error)) throw error;
        throw new WhetstoneError(error.code, error.problem, {
          place: { ...place, field },
          hint: error.hint,
          cause: error,
        });
      }
    }
    return { parts, threshold };
  }

  let calls = 0;
  for (const { records, file } of tables) {
    let bare = 0;
    for (const { values, place } of records) {
      const { parts } = await testOf(values, place);
      calls = Math.max(calls, parts.filter(({ assertion }) => assertion.type === "llm-rubric").length);
      if (parts.length === 0) bare++;
    }
    if (bare === records.length) {
      throw new WhetstoneError("INVALID_DATA", "No row has an assertion.", {
        place: { file },
        hint: "Add some, or choose a --scorer.",
      });
    }
    if (bare > 0)
      options.onWarning?.(`${bare} of the ${records.length} rows have no assertion, so any answer passes them.`);
  }

  return scorerOf(embedder ? `assertions:${embedder.id}` : "assertions", { calls }, async (input) => {
    const { parts, threshold } = await testOf(input.columns);
    const failures: string[] = [];
    let [points, weights] = [0, 0];
    for (const {
      assertion: { negated, weight },
      check,
    } of parts) {
      // An assertion without weight only feeds promptfoo's named metrics.
      if (weight === 0) continue;
      const { holds, score = Number(holds), detail } = await check.run(input);
      points += weight * (negated ? 1 - score : score);
      weights += weight;
      if (holds === negated) failures.push(`The answer should ${negated ? "not " : ""}${check.demand}.`, detail ?? "");
    }
    const reason = failures.filter(Boolean).join(" ") || undefined;
    if (threshold === undefined || parts.length === 0) return { score: Number(!reason), reason };
    const mean = weights > 0 ? points / weights : 0;
    if (mean >= threshold) return { score: 1, reason };
    return {
      score: 0,
      reason: `The assertions score ${mean.toFixed(2)}, and ${threshold} passes. ${reason ?? ""}`.trim(),
    };
  });
}
