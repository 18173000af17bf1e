// promptfoo's assertions that a model grades, put to Whetstone's own judge.
import { asText } from "@x/core";
import { askJudge, inputLines } from "../judge/ask-judge.js";
import { verdictsOn } from "../judge/claims.js";
import { contextOf, support } from "../judge/grounding.js";
import { type ScorerInput, shown } from "../scorers/scorer.js";
import type { Check } from "./check.js";

/** @param textOf Gives the assertion's value, or throws where it has none. */
export function judgedCheck(type: string, textOf: () => string, threshold?: number): Check {
  switch (type) {
    case "factuality":
    case "model-graded-factuality": {
      const rubric =
        "The answer does not disagree with the reference on any fact that matters. It may say less than the reference, or more.";
      const reference = textOf();
      return graded(`agree with ${shown(reference)}`, rubric, (input) => ({
        input: inputLines(input.input),
        reference,
      }));
    }
    case "is-refusal":
      return graded("be a refusal", "The answer is blank, or declines to do what was asked of it.", () => ({}));
    case "answer-relevance":
      return graded(
        "address the input",
        "The answer addresses the input, whether or not it is right.",
        withInput,
        threshold ?? 0,
        false,
      );
    case "g-eval":
      return graded(`meet the criteria ${shown(textOf())}`, textOf(), withInput, threshold ?? 0.7, false);
    case "model-graded-closedqa":
      return graded(`meet the criterion ${shown(textOf())}`, textOf(), withInput);
    case "context-faithfulness":
      return measured(
        "rest on its context",
        threshold,
        async (input) => (await support(input, input.output, contextOf(input).join("\n\n"))).share,
      );
    case "context-recall": {
      const reference = textOf();
      return measured(
        `have context for ${shown(reference)}`,
        threshold,
        async (input) => (await support(input, reference, contextOf(input).join("\n\n"))).share,
      );
    }
    case "context-relevance":
      return measured("have relevant context", threshold, async (input) => {
        const verdicts = await verdictsOn(input, contextOf(input), "Does it help to answer the question?", {
          question: asText(input.columns.query ?? ""),
        });
        return verdicts.filter(Boolean).length / Math.max(1, verdicts.length);
      });
    default:
      return graded(`meet the rubric ${shown(textOf())}`, textOf(), () => ({}), threshold);
  }
}

const withInput = ({ input }: ScorerInput) => ({ input: inputLines(input) });

/** @param mustPass Whether the judge's yes or no counts, beside its score. */
function graded(
  demand: string,
  rubric: string,
  shownOf: (input: ScorerInput) => Record<string, string>,
  least = 0,
  mustPass = true,
): Check {
  return {
    demand,
    async run(input) {
      const { pass, score, reason } = await askJudge({
        ...input,
        rubric,
        texts: { ...shownOf(input), answer: input.output },
      });
      return { holds: (pass || !mustPass) && score >= least, score, detail: reason };
    },
  };
}

function measured(demand: string, least = 0, measure: (input: ScorerInput) => Promise<number | undefined>): Check {
  return {
    demand,
    async run(input) {
      const score = (await measure(input)) ?? 0;
      return { holds: score >= least, score, detail: `It scores ${score.toFixed(2)}, and ${least} passes.` };
    },
  };
}
