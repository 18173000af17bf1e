import { asText, complaintColumns, complaintIn } from "@x/core";
import { idOf, type Scorer, type ScorerInput, scorerOf, shown, traitsOf } from "../scorers/scorer.js";
import { askJudge } from "./ask-judge.js";
import { evidenceOf } from "./rubric.js";

const rubric =
  "A user was given the earlier answer to this input, and made the complaint. The new answer meets the rubric if it answers the input, and that user would have no cause to make the same complaint about it. An answer that evades the input does not meet it.";

/** Scores the rows that have a user's complaint in place of an answer by a judge, and all others by `scorer`. */
export function orComplaint(scorer: Scorer): Scorer {
  const isComplaint = ({ expected, columns }: Pick<ScorerInput, "expected" | "columns">) =>
    expected === "" && complaintIn(columns) !== undefined;
  const { names, ideal, answerIn } = scorer;
  const traits = {
    ...{ ...traitsOf([scorer]), ideal, answerIn },
    calls: Math.max(1, scorer.calls ?? 0),
    names: names && ((row: Pick<ScorerInput, "expected" | "columns">) => (isComplaint(row) ? [] : names(row))),
  };
  return scorerOf(`${idOf(scorer)} or complaint`, traits, async (input) => {
    if (!isComplaint(input)) return scorer(input);
    const { answer, ...evidence } = evidenceOf(input);
    const earlier = asText(input.columns[complaintColumns.answer] ?? "");
    // The user has judged this very answer already.
    if (answer.trim() === earlier.trim())
      return { score: 0, reason: `A user complained: ${shown(complaintIn(input.columns) ?? "")}` };
    const texts = { ...evidence, "earlier-answer": earlier, complaint: complaintIn(input.columns), answer };
    const { score, reason } = await askJudge({ ...input, rubric, texts });
    return { score, reason };
  });
}
