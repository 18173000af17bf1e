import { hashOf, type ModelRequest, seededRandom } from "@x/core";

/** Picks each next token from its logits. The same request always draws the same tokens. */
export function samplerFor({ messages, settings = {}, sample = 0 }: ModelRequest): (logits: Float32Array) => number {
  const { temperature = 0, topP = 1, seed = 0 } = settings;
  if (temperature === 0) return likeliest;
  const random = seededRandom(hashOf([seed, sample, messages]));

  return (logits) => {
    const best = likeliest(logits);
    const top = logits[best] as number;
    const weights = logits.map((logit) => Math.exp((logit - top) / temperature));
    const floor = topP < 1 ? nucleusFloor(weights, topP) : 0;
    let left = random() * weights.reduce((sum, weight) => (weight >= floor ? sum + weight : sum), 0);
    for (let token = 0; token < weights.length; token++) {
      const weight = weights[token] as number;
      if (weight >= floor) left -= weight;
      if (left < 0) return token;
    }
    return best;
  };
}

function likeliest(logits: Float32Array): number {
  let best = 0;
  for (let token = 1; token < logits.length; token++) {
    if ((logits[token] as number) > (logits[best] as number)) best = token;
  }
  if (!Number.isFinite(logits[best])) throw new Error("its output is not a number, so its weights may be damaged.");
  return best;
}

/** The smallest weight among the fewest tokens that together hold `share` of the whole. */
function nucleusFloor(weights: Float32Array, share: number): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  // Tokens under this hold less than the rest of the mass between them, and leaving them out spares most of the sort.
  const negligible = ((1 - share) * total) / weights.length;
  const ascending = weights.filter((weight) => weight >= negligible).sort();
  let held = 0;
  for (const weight of ascending.reverse()) {
    held += weight;
    if (held >= share * total) return weight;
  }
  return 0;
}
