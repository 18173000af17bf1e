import { isWhetstoneError, type Model } from "@x/core";
import { pairwiseJudge } from "@x/evaluator";
import type { Review } from "./create-judging.js";

/** A judge that gives no usable reply this many times running will give none. */
const mostFailures = 5;

/** A model in a person's place. A pair on which its reply cannot be used is skipped. */
export function modelReview(
  rubric: string,
  judging: { judge: Model; signal?: AbortSignal },
  warn?: (warning: string) => void,
): Review {
  const scorer = pairwiseJudge(rubric);
  let failures = 0;
  return async ({ input, left, right }) => {
    try {
      const { score } = await scorer({ ...judging, input, columns: input, output: left, expected: right });
      failures = 0;
      return score === 1 ? "left" : score === 0 ? "right" : "equal";
    } catch (error) {
      if (!isWhetstoneError(error, "SCORER_FAILED") || ++failures >= mostFailures) throw error;
      warn?.(`A pair is skipped. ${error.problem}`);
      return "skip";
    }
  };
}
