import { hashOf, type Prompt } from "@x/core";
import type { Row, RowResult } from "@x/evaluator";
import { withShare } from "../chain.js";
import { canShowExamples, drawExamples, withExamples } from "../edits/examples.js";
import { layouts } from "../edits/layout.js";
import { promptsOf, withPrompt } from "../program.js";
import type { Proposal, Search } from "../search.js";
import { probe } from "./common/probe.js";
import { gepa } from "./gepa/gepa.js";

const probedRows = 8;
const rowsToReflect = 60;

/** `auto` for a task that asks for prompts by name. What each prompt is given and should say is learnt from the steps. */
export async function autoProgram(search: Search): Promise<void> {
  await probe(search, probedRows);
  await search.challenge(forEach(search, layouts), Math.floor(search.callsLeft / 2));
  if (search.callsLeft >= rowsToReflect) await gepa({ patience: 6, firstPatience: 3 })(withShare(search, 0.8));
  await search.challenge(
    forEach(search, (prompt, rows) => {
      const examples = canShowExamples(prompt, rows) ? drawExamples(prompt, rows, 4, search.random) : [];
      return examples.length === 0
        ? []
        : [{ prompt: withExamples(prompt, examples), origin: `${examples.length} examples from steps` }];
    }),
  );
}

/** The best program with each edit of each of its prompts. */
function forEach(search: Search, edit: (prompt: Prompt, rows: readonly Row[]) => Proposal[]): Proposal[] {
  const best = { prompt: search.best };
  return promptsOf(search, best).flatMap(([name, prompt]) => {
    const rows = search.results.flatMap((result) => stepRows(result, name));
    return (rows.length === 0 ? [] : edit(prompt, rows)).map((edited) => ({
      ...withPrompt(search, best, name, edited.prompt),
      origin: `${edited.origin} in "${name}"`,
    }));
  });
}

/**
 * A result's steps through one prompt, as rows. A step of a passing run is taken to be right. The step that wrote the
 * program's answer should have written the row's. What a user wrote is left out, since it could not be erased from here.
 */
function stepRows({ row, steps = [], output, score }: RowResult, name: string): Row[] {
  return steps.flatMap((step) => {
    const isAnswer = step === steps.at(-1) && step.output.trim() === output?.trim();
    const expected = score === 1 ? step.output.trim() : isAnswer ? row.expected : undefined;
    if (step.prompt !== name || !step.variables || !expected || row.fromUser) return [];
    return { ...row, key: hashOf(step.variables), input: step.variables, expected };
  });
}
