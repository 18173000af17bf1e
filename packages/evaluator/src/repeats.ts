import { type Model, WhetstoneError } from "@x/core";
import { totalSpending } from "@x/runner";
import { mean } from "@x/stats";
import type { RowResult } from "./row-result.js";
import { namedScore } from "./summary/named-scores.js";

const mostRepeats = 100;
/** A strategy or a task numbers its own samples from 0, so each repeat gets a range to itself. */
const samplesPerRepeat = 1000;

/** A model for each repeat, whose answers are sampled and cached apart from the others'. */
export function modelsFor(model: Model, repeat = 1): Model[] {
  if (!Number.isInteger(repeat) || repeat < 1 || repeat > mostRepeats) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      `A row can be repeated from 1 to ${mostRepeats} times, not ${repeat}.`,
    );
  }
  const { id, endpoint, price } = model;
  const shifted = (by: number): Model => ({
    ...{ id, endpoint, price },
    generate: (request, options) => model.generate({ ...request, sample: by + (request.sample ?? 0) }, options),
  });
  return Array.from({ length: repeat }, (_, at) => (at === 0 ? model : shifted(at * samplesPerRepeat)));
}

/** A row's repeats as one result, and so as one piece of evidence. If one of them has no score, neither has the row. */
export function averaged(repeats: readonly RowResult[]): RowResult {
  const worst = repeats.reduce((a, b) => ((b.score ?? -1) < (a.score ?? -1) ? b : a));
  if (worst.error) return { ...worst, repeats };
  const names = [...new Set(repeats.flatMap(({ scores = {} }) => Object.keys(scores)))];
  const { usage, cost, latencyMs } = totalSpending(repeats);
  const each = (total?: number) => total && total / repeats.length;
  return {
    ...worst,
    repeats,
    score: mean(repeats.map(({ score = 0 }) => score)),
    passRate: mean(repeats.map(({ score }) => Number(score === 1))),
    scores: Object.fromEntries(
      names.map((name) => [name, mean(repeats.flatMap((one) => namedScore(one, name) ?? []))]),
    ),

    failure: repeats.every(({ failure }) => failure) ? worst.failure : undefined,
    usage: usage && {
      inputTokens: usage.inputTokens / repeats.length,
      outputTokens: usage.outputTokens / repeats.length,
    },
    cost: each(cost),
    latencyMs: each(latencyMs),
  };
}
