import { WhetstoneError } from "@x/core";
import { checked, idOf, type Reply, type Scorer, scorerOf, traitsOf } from "./scorer.js";

export interface BlendPart {
  readonly scorer: Scorer;
  /** Default: 1. */
  readonly weight?: number;
}

/** The weighted mean of several scorers. With a `threshold`, 1 where that mean reaches it and 0 elsewhere. */
export function blend(parts: readonly BlendPart[], { threshold }: { threshold?: number } = {}): Scorer {
  const weighted = parts.map(({ scorer, weight = 1 }) => ({ scorer, weight, id: idOf(scorer) }));
  const total = weighted.reduce((sum, { weight }) => sum + weight, 0);
  if (!(total > 0 && total < Infinity) || weighted.some(({ weight }) => weight < 0)) {
    throw new WhetstoneError("INVALID_ARGUMENT", "A blend's weights must be 0 or more, and not all 0.");
  }
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `A pass threshold must be from 0 to 1, not ${threshold}.`);
  }
  const sum = weighted.map(({ id, weight }) => `${weight}*(${id})`).join(" + ");
  const counted = weighted.filter(({ weight }) => weight > 0).map(({ scorer }) => scorer);
  const traits = {
    ...traitsOf(parts.map(({ scorer }) => scorer)),
    ideal: (expected: string) => sharedIdeal(counted, expected),
  };

  return scorerOf(threshold === undefined ? sum : `${sum} >= ${threshold}`, traits, async (input) => {
    let points = 0;
    const reasons: string[] = [];
    for (const { scorer, weight, id } of weighted) {
      // A mean could hide a score that is out of range.
      const result = checked(await scorer(input), scorer);
      points += weight * result.score;
      reasons.push(`${id.split(":")[0]} ${result.score.toFixed(2)}${result.reason ? `: ${result.reason}` : "."}`);
    }
    const [mean, reason] = [points / total, reasons.join(" ")];
    if (threshold === undefined) return { score: mean, reason };
    // Weights such as 0.1 and 0.7 add up to a hair under 0.8.
    if (mean >= threshold - 1e-12) return { score: 1, reason };
    return { score: 0, reason: `The score is ${mean.toFixed(2)}, and ${threshold} passes. ${reason}` };
  });
}

/** A reply is known to be perfect for a blend only where its parts agree on one. */
function sharedIdeal(scorers: readonly Scorer[], expected: string): Reply | undefined {
  const replies = scorers.flatMap((scorer) => scorer.ideal?.(expected) ?? []);
  const outputs = new Set(replies.map(({ output }) => output).filter(Boolean));
  if (replies.length < scorers.length || outputs.size > 1) return undefined;
  return { ...replies.find(({ toolCalls }) => toolCalls), output: [...outputs][0] ?? "" };
}
