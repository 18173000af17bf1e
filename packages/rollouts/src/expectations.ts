import type { RolloutSettings } from "@x/core";
import type { RolloutConfig } from "./config.js";
import type { Measured } from "./context.js";

/** How far past what was expected of it a candidate may go. */
const headroom = 2;

const ratios = [
  { name: "cost", measure: "costRatio", setting: "maxCostRatio" },
  { name: "latency", measure: "latencyRatio", setting: "maxLatencyRatio" },
] as const;

const rounded = (ratio: number) => Number(ratio.toFixed(1));

/** Turns each `auto` into a number. A version with examples is dearer by design, and its proof says by how much. */
export function settingsFor(asked: RolloutConfig, proof: Measured = {}): RolloutSettings {
  const limit = (given: RolloutConfig["maxCostRatio"], measured = 1) =>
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
      sentence: `The run that proved the candidate measured ${rounded(measured)} times the baseline's ${name}, ${bearing}.`,
    };
  });
}

/** Why a rollout with these settings would be sure to end at its guardrail on cost. */
export function costObjection(config: RolloutConfig, proof: Measured): string | undefined {
  // Latency offline, with many calls at once, says too little to give up on.
  return expectations(settingsFor(config, proof), proof).find(({ name, isPast }) => name === "cost" && isPast)
    ?.sentence;
}
