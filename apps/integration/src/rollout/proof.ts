import type { RolloutSettings, RunResult, RunSummary } from "@x/core";
import type { Config } from "../config/schema.js";
import type { Context } from "../context.js";
import { documentsOf } from "../paging.js";
import { kinds } from "../runs/record.js";

type Measured = Pick<RunResult, "costRatio" | "latencyRatio">;

/** How far past what was expected of it a candidate may go. */
const headroom = 2;

const ratios = [
  { name: "cost", measure: "costRatio", setting: "maxCostRatio" },
  { name: "latency", measure: "latencyRatio", setting: "maxLatencyRatio" },
] as const;

const rounded = (ratio: number) => Number(ratio.toFixed(1));

/** The newest stored run that found this candidate better than this baseline on the whole, on one model. */
export async function findProof(context: Context, name: string, baseline: string, candidate: string) {
  for await (const { body: run } of documentsOf<RunSummary>(context, { kind: kinds.run, group: name, limit: 100 })) {
    const { prompts, result } = run;
    const isProof =
      result?.verdict && result.verdict !== "not-proven" && result.interval[0] > 0 && !result.candidateModel;
    if (isProof && prompts[0]?.version === baseline && prompts[1]?.version === candidate) return run;
  }
  return undefined;
}

/** Turns each `auto` into a number. A version with examples is dearer by design, and its proof says by how much. */
export function settingsFor(asked: Config["rollout"], proof: Measured = {}): RolloutSettings {
  const limit = (given: Config["rollout"]["maxCostRatio"], measured = 1) =>
    given === "auto" ? rounded(headroom * Math.max(1, measured)) : given;
  return {
    ...asked,
    maxCostRatio: limit(asked.maxCostRatio, proof.costRatio),
    maxLatencyRatio: limit(asked.maxLatencyRatio, proof.latencyRatio),
  };
}

/** A sentence for each guardrail on which the proof has a bearing, and whether the proof itself is past it. */
export function expectations(settings: RolloutSettings, proof: Measured = {}) {
  return ratios.flatMap(({ name, measure, setting }) => {
    const [measured = 1, limit] = [proof[measure], settings[setting]];
    if (limit === false || rounded(measured) <= 1) return [];
    const isPast = measured > limit;
    const bearing = isPast ? `which is past ${setting}, ${limit}` : `and the guardrail stands at ${limit} times`;
    return {
      name,
      isPast,
      sentence: `Its proof measured ${rounded(measured)} times the baseline's ${name}, ${bearing}.`,
    };
  });
}
