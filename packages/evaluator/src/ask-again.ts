import { isWhetstoneError, type Prompt } from "@x/core";
import type { RowResult } from "./row-result.js";
import { createRowRunner, type RunOptions } from "./run-rows.js";

/** If this many rows fail again as they did, the fault is the prompt's, and the others are not worth paying for. */
const sampled = 3;

const isSuspect = ({ failure, output, trace }: RowResult) =>
  failure ? failure.cause === "rejected" : output?.trim() === "" && !trace?.length;

/**
 * Runs once more the rows that came back blank or rejected for this prompt and not for the `other`. A server in
 * trouble can answer so for a while, and two prompts are run one after the other, so that would count against one.
 */
export async function askAgain(
  prompt: Prompt,
  given: readonly RowResult[],
  other: readonly RowResult[],
  options: RunOptions,
): Promise<RowResult[]> {
  const results = [...given];
  const suspects = [...given.entries()].filter(([at, each]) => isSuspect(each) && !isSuspect(other[at] ?? each));
  const run = createRowRunner(prompt, options);
  let hasPassed = false;
  try {
    while (suspects.length > 0) {
      const batch = suspects.slice(0, hasPassed ? 32 : sampled);
      const again = await run(batch.map(([, { row }]) => row));
      for (const [index, [at]] of suspects.splice(0, batch.length).entries()) results[at] = again[index] as RowResult;
      hasPassed ||= again.some((result) => !isSuspect(result));
      if (!hasPassed) break;
    }
  } catch (error) {
    if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) throw error;
    const lost = {
      code: "MODEL_FAILED",
      message: "The server failed for a while, and no budget was left to ask again.",
    } as const;
    if (hasPassed) for (const [at, { row }] of suspects) results[at] = { row, error: lost };
  }
  return results;
}

type Side = readonly [prompt: Prompt, results: readonly RowResult[], options: RunOptions];

/** `askAgain` for each of two prompts against the other. */
export async function askBothAgain(baseline: Side, candidate: Side) {
  const again = async ([prompt, results, options]: Side, [, others]: Side) => ({
    results: await askAgain(prompt, results, others, options),
  });
  return [await again(baseline, candidate), await again(candidate, baseline)] as const;
}
