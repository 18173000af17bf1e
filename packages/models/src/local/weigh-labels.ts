import type { ModelRequest, ModelResponse } from "@x/core";
import type { Engine } from "./engine.js";

interface Branch {
  readonly label: string;
  /** Its tokens, the last of which ends the reply. */
  readonly tokens: readonly number[];
}

/** Labels that are this far behind the best, as a logarithm, are not told apart any further. */
const hopeless = 12;

/**
 * Answers with the likeliest of `settings.labels`. At each token the model chooses only among the labels that are still
 * possible, so a long label is at no disadvantage, and the model runs only up to where they part.
 */
export async function weighLabels(
  engine: Engine,
  prompt: readonly number[],
  { settings = {} }: ModelRequest,
  signal?: AbortSignal,
): Promise<ModelResponse> {
  const { labels = [], labelBias = {} } = settings;
  const { decoder } = engine;
  const biasOf = (label: string) => (Object.hasOwn(labelBias, label) ? (labelBias[label] as number) : 0);
  const scores = new Map<string, number>();
  let [best, steps] = [-Infinity, 0];

  async function weigh(branches: readonly Branch[], depth: number, logits: Float32Array, soFar: number): Promise<void> {
    const next = [...new Set(branches.map(({ tokens }) => tokens[depth] as number))];
    const logitOf = (token: number) => logits[token] as number;
    const most = Math.max(...next.map(logitOf));
    const total = most + Math.log(next.reduce((sum, token) => sum + Math.exp(logitOf(token) - most), 0));
    for (const token of next.sort((a, b) => logitOf(b) - logitOf(a))) {
      const score = soFar + logitOf(token) - total;
      const inner = branches.filter(({ tokens }) => tokens[depth] === token);
      const reach = score + Math.max(...inner.map(({ label }) => biasOf(label)));
      if (inner.length > 1 && reach > best - hopeless && inner[0]?.tokens.length !== depth + 1) {
        signal?.throwIfAborted();
        steps++;
        await weigh(inner, depth + 1, await decoder.append(token, prompt.length + depth), score);
      } else {
        for (const { label } of inner) scores.set(label, score - Math.log(inner.length));
        best = Math.max(best, reach - Math.log(inner.length));
      }
    }
  }

  const branches = labels.map((label) => ({ label, tokens: [...engine.encodeText(label), engine.endToken] }));
  await weigh(branches, 0, await decoder.begin(prompt, signal), 0);
  const totalOf = (label: string) => (scores.get(label) as number) + biasOf(label);
  if (labels.some((label) => Number.isNaN(totalOf(label))))
    throw new Error("its output is not a number, so its weights may be damaged.");
  return {
    text: labels.reduce((a, b) => (totalOf(b) > totalOf(a) ? b : a)),
    labelScores: Object.fromEntries(scores),
    finishReason: "stop",
    usage: { inputTokens: prompt.length, outputTokens: steps + 1 },
    cost: 0,
  };
}
