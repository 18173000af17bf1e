import { namedScore, type RowResult } from "@x/evaluator";
import { mean, sum } from "@x/stats";

/** Standard errors of loss at which a search gives a candidate up. Three broken rows of three are enough. */
const suspicious = 1.7;

/**
 * Whether a score is lower `after` than `before`, where both are results on the first validation rows. A race drops the
 * original early, so the rows that only the candidate answered are held against the original's mean as well.
 */
export function seemsLower(name: string, before: readonly RowResult[], after: readonly RowResult[]): boolean {
  const losses = after.flatMap((result, at) => {
    const [was, is] = [before[at], result].map((each) => each && namedScore(each, name));
    return was === undefined || is === undefined ? [] : was - is;
  });
  if (sum(losses) > suspicious * Math.sqrt(sum(losses.map((loss) => loss ** 2)))) return true;

  const [was = [], is = []] = [before, after].map((results) => results.flatMap((each) => namedScore(each, name) ?? []));
  if (was.length === 0 || is.length === 0) return false;
  const middle = mean([...was, ...is]);
  const variance = mean([...was, ...is].map((score) => (score - middle) ** 2));
  return mean(was) - mean(is) > 1e-9 + suspicious * Math.sqrt(variance / was.length + variance / is.length);
}
