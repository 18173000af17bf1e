import { setImmediate } from "node:timers/promises";
import { hashOf, seededRandom, shuffled } from "@x/core";

/** A text as a vector of length 1. Without `places`, it has a value in every dimension. */
export interface Features {
  readonly values: ArrayLike<number>;
  readonly places?: ArrayLike<number>;
}

/** Gives the log-probability of each label. */
export type Predict = (features: Features) => Map<string, number>;

// Proven prompts answer by this regression, so its constants are part of what their versions mean.
/** The weight of the data against that of the weights' size: scikit-learn's `C`. */
const fit = 10;
const firstRate = 2;
const constant = 0.5;
const steps = { fewest: 20_000, most: 80_000, perRow: 20 };

/** Multinomial logistic regression, by stochastic gradient descent. The same rows always give the same weights. */
export async function fitRegression(
  rows: readonly Features[],
  answers: readonly string[],
  dimensions: number,
  signal?: AbortSignal,
): Promise<Predict> {
  const labels = [...new Set(answers)];
  const wanted = answers.map((answer) => labels.indexOf(answer));
  // The last dimension is a constant. The true weights are these times `scale`, so that shrinking them is one step.
  const weights = labels.map(() => new Float32Array(dimensions + 1));
  let scale = 1;

  function predict({ values, places }: Features): number[] {
    const sums = weights.map((own) => {
      let sum = constant * (own[dimensions] as number);
      for (let at = 0; at < values.length; at++)
        sum += (values[at] as number) * (own[places ? (places[at] as number) : at] as number);
      return scale * sum;
    });
    const most = Math.max(...sums);
    const total = most + Math.log(sums.reduce((all, sum) => all + Math.exp(sum - most), 0));
    return sums.map((sum) => sum - total);
  }

  function learn(row: number, rate: number): void {
    const features = rows[row] as Features;
    const { values, places } = features;
    for (const [label, logChance] of predict(features).entries()) {
      const error = Number(label === wanted[row]) - Math.exp(logChance);
      if (Math.abs(error) < 1e-3) continue;
      const [own, step] = [weights[label] as Float32Array, (rate * error) / scale];
      own[dimensions] = (own[dimensions] as number) + step * constant;
      for (let at = 0; at < values.length; at++) {
        const place = places ? (places[at] as number) : at;
        own[place] = (own[place] as number) + step * (values[at] as number);
      }
    }
  }

  const total = Math.min(steps.most, Math.max(steps.fewest, steps.perRow * rows.length));
  const [random, shrink] = [seededRandom(0), 1 / (fit * rows.length)];
  let order: number[] = [];
  for (let step = 0; step < total && rows.length > 0; step++) {
    if (order.length === 0) order = shuffled([...rows.keys()], random);
    const rate = (firstRate / (1 + firstRate * shrink * step)) * (1 - step / total);
    scale *= 1 - rate * shrink;
    learn(order.pop() as number, rate);
    if (step % 100 === 0) await setImmediate(undefined, { signal });
  }
  return (features) => new Map(predict(features).map((logChance, at) => [labels[at] as string, logChance]));
}

/** Every candidate of a search has the same pool, so the latest few fits are kept. */
export function rememberingFits<Fit>(): (key: unknown, make: () => Promise<Fit>) => Promise<Fit> {
  const fits = new Map<string, Fit>();
  return async (given, make) => {
    const key = hashOf(given);
    const made = fits.get(key) ?? (await make());
    fits.set(key, made);
    if (fits.size > 3) fits.delete(fits.keys().next().value as string);
    return made;
  };
}
