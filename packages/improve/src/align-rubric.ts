import { definePrompt, hashOf, type Prompt, render, variablesOf, WhetstoneError } from "@x/core";
import type { Case, Comparison, Row, Scorer } from "@x/evaluator";
import { gradeCase, inputLines, pairwiseJudge, rubricJudge } from "@x/evaluator";
import { improveRows } from "./improve-rows.js";
import type { Improvement, ImproveSetup } from "./options.js";
import type { Run } from "./run.js";

/** The scores are how often each rubric's judge agrees with the labels, on cases that the search never saw. */
export interface Alignment extends Comparison, Pick<Improvement, "look" | "split"> {
  /** The best that the search found, which is the given one where it found nothing. */
  readonly rubric: string;
  /** The same as a text for `--scorer`. */
  readonly scorer: string;
}

interface AlignOptions extends Pick<ImproveSetup, "ledger" | "budget" | "seed" | "signal" | "rewriter" | "file"> {
  /** A `rubricJudge` or a `pairwiseJudge`. */
  readonly scorer: Scorer;
  readonly threshold?: number;
  /** Who wrote a case, if a user did. The rubric then never quotes it. */
  readonly userOf?: (row: Row) => string | undefined;
}

const judges = { rubric: rubricJudge, pairwise: pairwiseJudge };

/** A rubric is plain text, so whatever looks like a placeholder in it stands for itself. */
function rubricIn(prompt: Prompt): string {
  const itself = Object.fromEntries(variablesOf(prompt).map((name) => [name, `{{${name}}}`]));
  return render(prompt, itself)
    .filter(({ role }) => role === "system")
    .map(({ content }) => content)
    .join("\n\n");
}

/** Improves a judge's rubric as any prompt is improved. It sets the run's task and scorer. */
export async function alignRubric(run: Run, cases: readonly Case[], options: AlignOptions): Promise<Alignment> {
  const { scorer, threshold, userOf } = options;
  const [, kind, rubric] = /^(rubric|pairwise):(.*)$/s.exec(scorer.id ?? "") ?? [];
  if ((kind !== "rubric" && kind !== "pairwise") || !rubric) {
    throw new WhetstoneError("INVALID_ARGUMENT", "Only a judge with a rubric can be aligned.", {
      hint: "Give one scorer: rubric:TEXT, rubric-file:FILE or pairwise:TEXT.",
    });
  }
  const isPaired = cases.some(({ other }) => other !== undefined);
  const [yes, no] = isPaired ? ["answer is better", "other is better"] : ["pass", "fail"];
  const rows = cases.map(({ row, input, output, other, expected, label }): Row => {
    const user = userOf?.(row);
    return {
      ...row,
      input: { input: inputLines(input), answer: output, ...(isPaired && { other }), ...(expected && { expected }) },
      expected: label ? yes : no,
      // Answers to one input are judged alike, so they stay on one side of the split.
      group: Object.keys(input).length > 0 ? hashOf(input) : undefined,
      fromUser: user === undefined ? undefined : { id: hashOf(user), shareable: false },
    };
  });
  const byInput = new Map(rows.map(({ input }, at) => [hashOf(input), cases[at] as Case]));

  run.task = Object.assign(
    (async ({ prompt, input, model, signal }) => {
      const judging = { scorer: judges[kind](rubricIn(prompt)), threshold, judge: model, signal };
      const { passes, reason } = await gradeCase(byInput.get(hashOf(input)) as Case, judging);
      return [passes === undefined ? "equal" : passes ? yes : no, reason].filter(Boolean).join(": ");
    }) satisfies Run["task"],
    { id: `align:${kind}:${threshold}`, calls: isPaired || kind === "pairwise" ? 2 : 1, inputs: ["input", "answer"] },
  );
  run.scorer = Object.assign(
    (({ output, expected }) => {
      const said = output.split(":")[0];
      return said === expected
        ? { score: 1 }
        : { score: 0, reason: `People said "${expected}". The rubric should say what they look for.` };
    }) satisfies Scorer,
    { id: "agreement", needsExpected: true, answerIn: ({ output }: { output: string }) => output.split(":")[0] },
  );
  const prompt = definePrompt({
    syntax: "double",
    sections: [
      { role: "system", name: "rubric", content: rubric },
      { role: "user", content: "{{input}}\n\n{{answer}}", frozen: true },
    ],
  });
  const {
    best,
    history: _,
    baselines: __,
    ...proof
  } = await improveRows(run, { judge: prompt }, { ...options, rows, optimizer: "gepa", fixedExamples: true });
  const found = rubricIn(best.prompts.judge ?? prompt);
  return { ...proof, rubric: found, scorer: `${kind}:"${found}"` };
}
