// Moving to a smaller model: the baseline's model writes the answers that rows lack.
import { complaintIn, counted, type Prompt } from "@x/core";
import { familyOf, linkCopies, type Row, type Split, splitRows } from "@x/evaluator";
import type { Plan } from "./divide-budget.js";
import { answering } from "./measure-calls.js";
import type { ImproveSetup } from "./options.js";
import type { Run } from "./run.js";

const lacksAnswer = (row: Row) => row.expected === undefined && !complaintIn(row.columns);
const most = { rows: 400, ofBudget: 0.25 };

/**
 * Splits the rows, and counts those that will be taught for the search. Where some rows have true answers, only those
 * judge, and the others join the training rows.
 */
export function splitForTeaching(
  run: Run,
  { rows, holdout, budget }: ImproveSetup,
  callsPerRow: number,
): Split & { lessons: number } {
  const answered = rows.filter((row) => !lacksAnswer(row));
  const { needsExpected } = run.scorer;
  const judged = needsExpected && answered.length > 0 ? answered : rows;
  const split = splitRows(judged, { holdout });
  const others = judged === rows ? [] : rows.filter(lacksAnswer);
  const judging = [...split.validation, ...split.holdout, ...split.leftOut];
  const linked = linkCopies([...judging, ...others]);
  const [families, groups] = [
    new Set(linked.slice(0, judging.length).map(familyOf)),
    new Set(judging.map(({ group }) => group)),
  ];
  const apart = linked
    .slice(judging.length)
    .filter((row) => !families.has(familyOf(row)) && !(row.group && groups.has(row.group)));

  let room = Math.min(most.rows, Math.floor(((budget?.calls ?? Infinity) * most.ofBudget) / callsPerRow));
  let lessons = 0;
  function affordable(part: readonly Row[], share: number): Row[] {
    const chosen = new Set(part.filter(lacksAnswer).slice(0, Math.floor(room * share)));
    room -= chosen.size;
    lessons += chosen.size;
    return part.filter((row) => !lacksAnswer(row) || chosen.has(row));
  }
  const validation = needsExpected ? affordable(split.validation, 0.4) : split.validation;
  const train = affordable([...split.train, ...apart], 1);
  const unused = split.train.length + split.validation.length + others.length - train.length - validation.length;
  if (unused > 0)
    run.warn(`Left out ${counted(unused, "row")} with no answer, for being past the budget or like a row that judges.`);
  return { ...split, train, validation, lessons };
}

/** The plan with the baseline's answers on the rows that need one. A row that it cannot answer is dropped. */
export async function teach<Parts extends Plan>(run: Run, prompt: Prompt, plan: Parts): Promise<Parts> {
  const answer = answering(run, prompt);
  async function taught(rows: readonly Row[]): Promise<Row[]> {
    const results = await answer(rows.filter(lacksAnswer));
    const answers = new Map(results.map(({ row, output, score }) => [row, score ? output?.trim() : undefined]));
    const kept = rows.flatMap((row) =>
      !answers.has(row) ? row : answers.get(row) ? { ...row, expected: answers.get(row) } : [],
    );
    if (kept.length < rows.length)
      run.warn(
        `${run.model.id} gave no answer on ${counted(rows.length - kept.length, "row")} that had none, so they are left out.`,
      );
    return kept;
  }
  const lessons = [...plan.train, ...(run.scorer.needsExpected ? plan.validation : [])].filter(lacksAnswer).length;
  if (lessons > 0)
    run.warn(
      `${run.model.id} answers ${counted(lessons, "row")} that had no answer. The candidate may learn its mistakes too.`,
    );
  if (!run.scorer.needsExpected) return { ...plan, train: await taught(plan.train) };
  if (plan.holdout.some(lacksAnswer)) {
    run.warn(
      `Holdout rows have no answer, so there the score is how often the candidate agrees with ${run.model.id}, right or wrong.`,
    );
  }
  return {
    ...plan,
    train: await taught(plan.train),
    validation: await taught(plan.validation),
    holdout: await taught(plan.holdout),
  };
}
